//! Contests: which levels are played, the entrants' processes, and the ranking.

mod entrant;
mod ranking;
mod run;
mod seat;
pub mod suite;

pub use entrant::Entrant;
pub use ranking::{Standing, rank};
pub use run::{Contest, GameRecord};
