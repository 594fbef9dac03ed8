"""The `mario` entry of an observation. It has only what both editions show agents, so a policy can compete.

One game goes without NumPy's arithmetic, which would take longer than the rest of its step.
"""

import numpy as np
from numpy.typing import NDArray

TOP_SPEED = 20
"""Pixels a tick that count as 1."""

Place = tuple[int, float, float]
"""A tick, and Mario's x and y in it."""


def of_one(
    now: Place, before: Place, size: int, grounded: bool, jump_ready: bool, carrying: bool
) -> NDArray[np.float32]:
    tick, x, y = now
    scale = TOP_SPEED * (tick - before[0])
    vx, vy = ((x - before[1]) / scale, (y - before[2]) / scale) if scale > 0 else (0.0, 0.0)
    if not (-1 <= vx <= 1 and -1 <= vy <= 1):
        vx, vy = min(max(vx, -1), 1), min(max(vy, -1), 1)
    return np.array((vx, vy, x / 16 % 1, y / 16 % 1, size / 2, grounded, jump_ready, carrying), np.float32)


def of_many(states: NDArray[np.void], before: NDArray[np.void]) -> NDArray[np.float32]:
    features = np.empty((len(states), 8), np.float32)
    ticks = states["tick"].astype(np.float32) - before["tick"]
    # A new game's tick is not after the old one's, and it has no speed.
    scale = np.where(ticks > 0, TOP_SPEED * ticks, np.inf)
    for column, axis in enumerate("xy"):
        features[:, column] = np.clip((states[axis] - before[axis]) / scale, -1, 1)
        cells = states[axis] / 16
        features[:, 2 + column] = cells - np.floor(cells)
    features[:, 4] = states["mario_size"] / 2
    for column, flag in enumerate(("grounded", "jump_ready", "carrying"), 5):
        features[:, column] = states[flag]
    return features
