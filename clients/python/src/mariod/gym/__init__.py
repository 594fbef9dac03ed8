"""Gymnasium environments: `mariod/Mario2009-v0` and `mariod/Mario2011-v0`."""

import gymnasium

from .env import MarioEnv
from .policy import PolicyAgent
from .task import ACTION_SETS, REWARDS, TRAINING_SEEDS
from .vector import MarioVectorEnv

__all__ = ["ACTION_SETS", "REWARDS", "TRAINING_SEEDS", "MarioEnv", "MarioVectorEnv", "PolicyAgent"]

for _edition in (2009, 2011):
    gymnasium.register(
        f"mariod/Mario{_edition}-v0",
        entry_point="mariod.gym:MarioEnv",
        vector_entry_point="mariod.gym:MarioVectorEnv",
        kwargs={"edition": _edition},
    )
