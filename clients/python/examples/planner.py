"""A planner that knows no physics: each tick it has the daemon try some hundred plans, and follows the best.

python planner.py [OPTIONS]

In a contest it needs the organiser to allow look-ahead.
"""

import sys

import numpy as np

import mariod
from mariod import Ending, GameInfo, Keys, Observation

HORIZON = 24
PLANS = 300
RUN = Keys.RIGHT | Keys.SPEED
MOVES = np.array([RUN, RUN, RUN, RUN, Keys.RIGHT, Keys.NONE, Keys.LEFT | Keys.SPEED], np.uint8)


class Planner(mariod.Agent):
    def start(self, game: GameInfo) -> None:
        self.random = np.random.default_rng(0)
        self.plan = np.full(HORIZON, RUN, np.uint8)

    def variations(self) -> np.ndarray:
        """The plan so far, and copies of it with some stretches changed."""
        plans, ticks = np.tile(self.plan, (PLANS, 1)), np.arange(HORIZON)
        for _ in range(3):
            start, length = (
                self.random.integers(-4, HORIZON, (PLANS, 1)),
                self.random.integers(1, 12, (PLANS, 1)),
            )
            keys = self.random.choice(MOVES, (PLANS, 1)) | self.random.choice([0, Keys.JUMP], (PLANS, 1))
            plans = np.where((start <= ticks) & (ticks < start + length), keys, plans)
        plans[0] = self.plan
        return plans

    def act(self, seen: Observation, /) -> int:
        plans = self.variations()
        ends = seen.look_ahead(plans)
        # Leaving the screen sooner is as good as running on, and height keeps Mario out of pits.
        value = ends.x + 10.0 * (HORIZON - ends.ticks) - 0.4 * ends.y + 300.0 * ends.mario_size
        value += 1000 * (ends.ending == Ending.WON) - 500 * (ends.y > 224)
        value = np.where(ends.ending == Ending.DIED, ends.ticks - 10_000.0, value)
        best = plans[value.argmax()]
        self.plan = np.append(best[1:], RUN)
        return int(best[0])


if __name__ == "__main__":
    print(*mariod.play(Planner(), options=" ".join(sys.argv[1:])), sep="\n")
