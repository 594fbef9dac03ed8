//! The genetic algorithm's experiments.
