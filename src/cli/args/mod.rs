//! Arguments that several subcommands share.

mod access;
mod daemon;
mod entrants;
mod levels;
mod options;
mod store;
pub mod web;

pub use access::{OpenArgs, read_tokens};
pub use daemon::{DaemonArgs, long_duration, resolve};
pub use entrants::{ConfinementArgs, built_in_words, entrant, size};
pub use levels::{LevelArgs, SuiteArgs};
pub use options::OptionArgs;
pub use store::{DEFAULT_STORE, StoreArgs, StoredArgs};
