//! Arguments that several subcommands share.

mod daemon;
mod levels;
mod options;
pub mod web;

pub use daemon::{DaemonArgs, resolve};
pub use levels::{LevelArgs, SuiteArgs};
pub use options::OptionArgs;
