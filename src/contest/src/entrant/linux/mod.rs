//! Entrants' processes on Linux: contest → supervisor → (bubblewrap → launcher →) entrant.
//!
//! The supervisor and the launcher are this program again. They get their order in a variable, and have a socket to
//! the contest as standard input. The launcher sends a listener over it, and the supervisor how the entrant ended.
//! When the contest's end closes, for whatever reason, the supervisor kills all that it has started.

mod cores;
mod descendants;
mod launcher;
mod process;
mod supervisor;

use std::io;

pub(crate) use cores::Core;
pub(crate) use process::Process;

const SUPERVISOR_ORDER: &str = "MARIOD_SUPERVISE";
const LAUNCHER_ORDER: &str = "MARIOD_LAUNCH";

/// The whole of a process that a contest has started with the subcommand [`SUPERVISOR`](super::SUPERVISOR).
pub fn supervise() -> io::Result<()> {
    match (std::env::var(SUPERVISOR_ORDER), std::env::var(LAUNCHER_ORDER)) {
        (Ok(order), _) => supervisor::run(&serde_json::from_str(&order)?),
        (_, Ok(order)) => launcher::run(&serde_json::from_str(&order)?),
        _ => Err(io::Error::other("this subcommand is for a contest's own use")),
    }
}
