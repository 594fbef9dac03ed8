//! mariod's built-in agents, and the world model and search that they stand on.
//!
//! Agents get no favours: they see what the edition showed every agent, and are never told the seed.

mod astar;
pub mod learning;
pub mod mcts;
pub mod model;
pub mod neat;
mod reflex;
pub mod robust;
pub mod search;

pub use astar::AStar;
pub use reflex::{Forward, Random};
