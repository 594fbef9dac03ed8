//! Both protocols, spoken over loopback to a daemon in this process.

use std::{
    io::{Read, Write},
    net::{Shutdown, SocketAddr, TcpStream},
    sync::LazyLock,
};

use mariod_client::{Decoder, Encoding, MAX_SERVER_MESSAGE, ServerMessage, hello};
use mariod_daemon::{Limits, OpenHost};
use tokio::runtime::Runtime;

static DAEMON: LazyLock<(Runtime, SocketAddr)> = LazyLock::new(|| {
    let runtime = tokio::runtime::Builder::new_multi_thread().worker_threads(1).enable_all().build().unwrap();
    let listener = runtime.block_on(async { mariod_system::bind(([127, 0, 0, 1], 0).into()) }).unwrap();
    let (address, host) = (listener.local_addr().unwrap(), |peer| OpenHost::new(peer, None, true, None));
    runtime.spawn(async move {
        mariod_daemon::serve(&listener, Limits::default(), host, std::future::pending()).await
    });
    (runtime, address)
});

/// All that the daemon says after its greeting.
fn converse(parts: &[&[u8]]) -> Vec<u8> {
    let (mut stream, mut said) = (TcpStream::connect(DAEMON.1).unwrap(), Vec::new());
    let _ = stream.write_all(&parts.concat()).and_then(|()| stream.shutdown(Shutdown::Write));
    let _ = stream.read_to_end(&mut said);
    said.strip_prefix(hello::GREETING).expect("the daemon is alive").to_vec()
}

/// The bytes include the first line, so this also reaches the native hello.
pub fn classic(bytes: &[u8]) -> bool {
    converse(&[bytes]).starts_with(b"O ")
}

pub fn json(bytes: &[u8]) -> bool {
    native(Encoding::Json, bytes)
}

pub fn bincode(bytes: &[u8]) -> bool {
    native(Encoding::Bincode, bytes)
}

/// Every reply must be readable. The bytes are accepted if there are some, and none is an error.
fn native(encoding: Encoding, bytes: &[u8]) -> bool {
    let said = converse(&[hello::line(encoding, "").as_bytes(), bytes]);
    let mut unread = said.strip_prefix(hello::ACCEPTED.as_bytes()).expect("the hello is right");
    let mut decoder = Decoder::new(encoding, MAX_SERVER_MESSAGE);
    let replies: Vec<ServerMessage> = std::iter::from_fn(|| decoder.decode(&mut unread).unwrap()).collect();
    assert!(unread.is_empty(), "a reply was cut short");
    !replies.is_empty() && !replies.iter().any(|reply| matches!(reply, ServerMessage::Error(_)))
}
