//! Tools that are not scored, and so may tick the engine with full knowledge of a level.

pub mod evolution;
pub mod genetic;
mod impossibility;
pub mod monte_mario;
mod solver;

pub use impossibility::Obstacle;
pub use solver::{Solution, Solver, Verdict};
