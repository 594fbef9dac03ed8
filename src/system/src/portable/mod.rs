//! Any system: no time stamps, one priority for all threads, and processes that are neither limited nor pinned.

mod process;
pub mod stamps;

use std::io;

pub use process::Process;

pub const CAN_CONFINE: bool = false;

pub fn supervise() -> io::Result<()> {
    Err(unsupported())
}

fn unsupported() -> io::Error {
    io::Error::new(io::ErrorKind::Unsupported, "entrants are supervised and sandboxed only on Linux")
}

pub fn lower_priority(_niceness: i32) {}

pub struct Core {
    pub number: usize,
}

impl Core {
    pub fn claim() -> Option<Self> {
        None
    }
}
