//! The mcts agent and its experiments.
