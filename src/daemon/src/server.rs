//! Accepting connections.

use std::{io, net::SocketAddr, pin::pin, time::Duration};

use tokio::{
    net::{TcpListener, TcpSocket},
    task::JoinSet,
};

use crate::{Host, connection, link, metrics::OpenConnection};

const BACKLOG: u32 = 4096;
/// After a failed accept, as when descriptors have run out.
const ACCEPT_RETRY: Duration = Duration::from_millis(50);

#[derive(Clone, Copy, Debug)]
pub struct Limits {
    /// Further connections are closed at once.
    pub connections: usize,
    /// For a client to send its first line, and to take delivery of a message.
    pub ready_timeout: Duration,
    /// A connection is closed after this long without a running game, a saved state, a batch or a lesson.
    pub idle_timeout: Option<Duration>,
}

/// A listener for [`serve`].
pub fn bind(address: SocketAddr) -> io::Result<TcpListener> {
    let socket = if address.is_ipv4() { TcpSocket::new_v4() } else { TcpSocket::new_v6() }?;
    // On Windows this option would let two daemons share the port.
    socket.set_reuseaddr(cfg!(unix))?;
    // Each connection asks again, and reports a failure.
    let _ = link::enable_stamps(&socket);
    socket.bind(address)?;
    socket.listen(BACKLOG)
}

/// Serves each client with a host from `new_host` until `shutdown` completes, and then closes them all.
/// It needs tokio's multi-threaded runtime.
pub async fn serve<H: Host>(
    listener: &TcpListener,
    limits: Limits,
    mut new_host: impl FnMut(SocketAddr) -> H,
    shutdown: impl Future<Output = ()>,
) {
    let (mut connections, mut shutdown) = (JoinSet::new(), pin!(shutdown));
    loop {
        tokio::select! {
                   biased;
                   () = &mut shutdown => break,
                   Some(ended) = connections.join_next() => {
                       if let Err(error) = ended {
                           tracing::error!(%error, "a connection failed");
                       }
                   }
                   accepted = listener.accept() => match accepted {
                       Ok((_, peer)) if connections.len() >= limits.connections => {
                           tracing::warn!(%peer, limit = limits.connections, "refusing a connection: too many are open");
                       }
                       Ok((stream, peer)) => {
                           let run = connection::run(stream, peer, new_host(peer), limits);
                           connections.spawn(async move {
        let _counted = OpenConnection::new();
                               match run.await {
                                   Ok(()) => tracing::debug!(%peer, "connection closed"),
                                   Err(error) => tracing::info!(%peer, %error, "connection lost"),
                               }
                           });
                       }
                       Err(error) => {
                           tracing::warn!(%error, "cannot accept a connection");
                           tokio::time::sleep(ACCEPT_RETRY).await;
                       }
                   },
               }
    }
    connections.shutdown().await;
}
