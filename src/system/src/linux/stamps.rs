//! Socket calls with the kernel's software time stamps (`SO_TIMESTAMPING`).

use std::{
    io::{self, IoSliceMut},
    os::fd::{AsFd, AsRawFd},
    time::{Duration, SystemTime},
};

use nix::sys::socket::{
    self, ControlMessageOwned, MsgFlags, MultiHeaders, RecvMsg, TimestampingFlag, sockopt::Timestamping,
};
use tokio::net::TcpStream;

/// Send stamps that one system call collects.
pub const BATCH: usize = 16;
/// Room for a stamp, and for the error record that comes with a send stamp.
const CONTROL_BYTES: usize = 192;

/// The kernel starts stamping arrivals a moment after the first socket asks, so a listener asks too.
pub fn enable(socket: &impl AsFd) -> io::Result<()> {
    let flags = TimestampingFlag::SOF_TIMESTAMPING_SOFTWARE
        | TimestampingFlag::SOF_TIMESTAMPING_RX_SOFTWARE
        | TimestampingFlag::SOF_TIMESTAMPING_TX_SOFTWARE
        | TimestampingFlag::SOF_TIMESTAMPING_OPT_TSONLY;
    Ok(socket::setsockopt(socket, Timestamping, &flags)?)
}

pub fn send(stream: &TcpStream, bytes: &[u8]) -> io::Result<usize> {
    Ok(socket::send(stream.as_raw_fd(), bytes, MsgFlags::MSG_NOSIGNAL)?)
}

/// Control messages must be aligned as their headers are.
#[repr(align(8))]
struct Control([u8; CONTROL_BYTES]);

/// Reads bytes, and the stamp of the last segment among them.
pub fn receive(stream: &TcpStream, buffer: &mut [u8]) -> io::Result<(usize, Option<SystemTime>)> {
    let (mut buffers, mut control) = ([IoSliceMut::new(buffer)], Control([0; CONTROL_BYTES]));
    let message =
        socket::recvmsg::<()>(stream.as_raw_fd(), &mut buffers, Some(&mut control.0), MsgFlags::empty())?;
    Ok((message.bytes, stamp_of(&message)))
}

/// Empties the queue of send stamps, and returns the last one if that `is_wanted`.
pub fn take_send_stamps(stream: &TcpStream, is_wanted: bool) -> Option<SystemTime> {
    let mut last = None;
    loop {
        let mut headers = MultiHeaders::<()>::preallocate(BATCH, is_wanted.then(|| vec![0; CONTROL_BYTES]));
        let mut no_payloads: [[IoSliceMut; 0]; BATCH] = Default::default();
        let messages = socket::recvmmsg(
            stream.as_raw_fd(),
            &mut headers,
            &mut no_payloads,
            MsgFlags::MSG_ERRQUEUE,
            None,
        );
        let Ok(messages) = messages else { return last };
        let count;
        (count, last) = messages.fold((0, last), |(count, _), message| (count + 1, stamp_of(&message)));
        if count < BATCH {
            return last;
        }
    }
}

fn stamp_of(message: &RecvMsg<()>) -> Option<SystemTime> {
    message.cmsgs().ok()?.find_map(|control| match control {
        ControlMessageOwned::ScmTimestampsns(stamps) if stamps.system.tv_sec() > 0 => {
            Some(SystemTime::UNIX_EPOCH + Duration::from(stamps.system))
        }
        _ => None,
    })
}
