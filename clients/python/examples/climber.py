"""A learner for the Learning track: it keeps its best key sequence, and tries changes just before its end.

python climber.py [OPTIONS]
mariod learn --agent "climber=python climber.py" --suite genetic
"""

import sys

import numpy as np

import mariod
from mariod import Keys, Observation, Practice

HOLD = 5
GAMES_AT_ONCE = 50
RUN = Keys.RIGHT | Keys.SPEED
MOVES = np.array([RUN, RUN, RUN | Keys.JUMP, RUN | Keys.JUMP, Keys.RIGHT, Keys.LEFT | Keys.JUMP], np.uint8)


class Climber(mariod.Learner):
    def learn(self, practice: Practice, /) -> None:
        random = np.random.default_rng(0)
        self.best, score, end = random.choice(MOVES, 3000 // HOLD), -np.inf, 0
        while practice.games_left:
            tries = np.tile(self.best, (min(GAMES_AT_ONCE, practice.games_left), 1))
            for keys in tries:
                start = max(0, end - int(random.geometric(0.05)))
                keys[start:] = random.choice(MOVES, len(keys) - start)
            for keys, trial in zip(tries, practice.submit(tries, repeat=HOLD, path=True), strict=False):
                if trial.result.score > score:
                    self.best, score, end = keys, trial.result.score, int(trial.path[:, 0].argmax()) // HOLD

    def act(self, seen: Observation, /) -> int:
        index = (seen.tick - 1) // HOLD
        return int(self.best[index]) if index < len(self.best) else Keys.NONE


if __name__ == "__main__":
    print(*mariod.learn(Climber(), options=" ".join(sys.argv[1:])), sep="\n")
