//! Contests: their terms, their entrants' processes, the store of their games, and their results.

pub mod checkup;
pub mod entrant;
pub mod file;
pub mod files;
mod game;
pub mod live;
pub mod plot;
mod rematch;
mod replay;
pub mod results;
mod run;
mod secret;
pub mod statistics;
pub mod store;
pub mod suite;
mod terms;

pub use entrant::Entrant;
pub use game::{Cause, Evidence, GameRecord, Practice, Printed, Verdict, describe_losses};
pub use rematch::Rematch;
pub use replay::Replay;
pub use run::{Contest, Shard, Venue};
pub use secret::Secret;
pub use store::Store;
pub use terms::{Entry, NoiseSpec, Quota, Terms};
