//! Tools that are not scored, and so may tick the engine with full knowledge of a level.

mod impossibility;
mod solver;

pub use impossibility::Obstacle;
pub use solver::{Solution, Solver, Verdict};
