"""Sweeps two parameters of a rule over a Ray cluster. It needs the extra `ray`, and `mariod` on each node.

python sweep.py                     starts a cluster on this machine
python sweep.py --cluster auto      joins the one that is running
"""

import argparse
import itertools
import os

import gymnasium
import numpy as np

from mariod import Keys

RUN = Keys.RIGHT | Keys.SPEED


def evaluate(wall_reach: int, enemy_reach: int, levels: int) -> float:
    """The mean distance of running right, and jumping at gaps and at whatever is within reach."""
    # Naming the module makes a worker import it. Each task has its own daemon.
    games = gymnasium.make_vec(
        "mariod:mariod/Mario2011-v0", levels, options="-ld 1 -tl 60", actions=[RUN, RUN | Keys.JUMP]
    )
    seen, _ = games.reset(seed=0)
    is_running, distance = np.ones(levels, bool), np.zeros(levels)
    while is_running.any():
        wall = (seen["scene"][:, 8:10, 10 : 10 + wall_reach] < 0).any(axis=(1, 2))
        enemy = (seen["enemies"][:, 8:10, 10 : 10 + enemy_reach] >= 80).any(axis=(1, 2))
        gap = (seen["scene"][:, 10:, 10] >= 0).all(axis=1)
        grounded, jump_ready = seen["mario"][:, 5] > 0, seen["mario"][:, 6] > 0
        seen, _, terminated, truncated, info = games.step(
            (~grounded | jump_ready & (wall | enemy | gap)).astype(int)
        )
        distance[is_running] = info["x"][is_running]
        is_running &= ~(terminated | truncated)
    games.close()
    return float(distance.mean())


def main() -> None:
    parser = argparse.ArgumentParser()
    parser.add_argument("--cluster", default="local", help="the address of a Ray cluster")
    parser.add_argument("--reach", type=int, default=5, help="the most cells to try")
    parser.add_argument("--levels", type=int, default=500)
    arguments = parser.parse_args()
    if arguments.cluster == "local":
        # Ray reads these as it is imported: keep the cluster on loopback, and send no usage reports.
        os.environ.setdefault("RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER", "0")
        os.environ.setdefault("RAY_USAGE_STATS_ENABLED", "0")
    import ray

    ray.init(arguments.cluster, include_dashboard=False)
    settings = list(itertools.product(range(1, arguments.reach + 1), repeat=2))
    task = ray.remote(evaluate)
    distances = ray.get([task.remote(wall, enemy, arguments.levels) for wall, enemy in settings])
    for distance, (wall, enemy) in sorted(zip(distances, settings, strict=True), reverse=True):
        print(f"walls within {wall}, enemies within {enemy}: mean distance {distance:.0f}")
    ray.shutdown()


if __name__ == "__main__":
    main()
