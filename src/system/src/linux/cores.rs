//! Which core a job's entrants run on.

use std::os::{
    linux::net::SocketAddrExt,
    unix::net::{SocketAddr, UnixDatagram},
};

use rustix::thread::{CpuSet, sched_getaffinity};

pub struct Core {
    pub number: usize,
    /// A name that only one process on the machine can hold, and that goes with it: other contests keep off.
    _claim: UnixDatagram,
}

impl Core {
    /// The highest free core. If none is free, pinning would only crowd one.
    pub fn claim() -> Option<Self> {
        let allowed = sched_getaffinity(None).ok()?;
        (0..CpuSet::MAX_CPU).rev().filter(|&number| allowed.is_set(number)).find_map(|number| {
            let name = SocketAddr::from_abstract_name(format!("mariod-core-{number}")).ok()?;
            Some(Self { number, _claim: UnixDatagram::bind_addr(&name).ok()? })
        })
    }
}
