//! Socket calls for systems that do not stamp TCP packets.

use std::{
    io::{self, Read},
    time::SystemTime,
};

use socket2::SockRef;
use tokio::net::TcpStream;

pub const BATCH: usize = 16;

pub fn enable<S>(_socket: &S) -> io::Result<()> {
    Ok(())
}

pub fn send(stream: &TcpStream, bytes: &[u8]) -> io::Result<usize> {
    SockRef::from(stream).send(bytes)
}

pub fn receive(stream: &TcpStream, buffer: &mut [u8]) -> io::Result<(usize, Option<SystemTime>)> {
    Ok(((&*SockRef::from(stream)).read(buffer)?, None))
}

pub fn take_send_stamps(_stream: &TcpStream, _is_wanted: bool) -> Option<SystemTime> {
    None
}
