//! Accepting connections.

use std::{io, net::SocketAddr, pin::pin, sync::Arc, time::Duration};

use mariod_protocol::hello;
use tokio::{
    net::{TcpListener, TcpStream},
    task::JoinSet,
};

use crate::{
    Host, connection,
    link::Link,
    memory::{Budget, Claim},
    metrics::OpenConnection,
};

/// After a failed accept, as when descriptors have run out.
const ACCEPT_RETRY: Duration = Duration::from_millis(50);
/// Clients beyond the limit that are being told so. Still further ones are closed without a word.
const MOST_TURNED_AWAY: usize = 16;

#[derive(Clone, Copy, Debug)]
pub struct Limits {
    /// Further connections are turned away.
    pub connections: usize,
    /// Bytes that the connections may hold together, beyond the little that each has for itself.
    pub memory: usize,
    /// For a client to send its first line, and to take delivery of a message.
    pub ready_timeout: Duration,
    /// A connection is closed after this long without a running game, a saved state, a batch or a lesson.
    pub idle_timeout: Option<Duration>,
}

/// For a listener with one agent.
impl Default for Limits {
    fn default() -> Self {
        Self { connections: 64, memory: 2 << 30, ready_timeout: Duration::from_secs(10), idle_timeout: None }
    }
}

/// Serves each client with a host from `new_host` until `shutdown` completes, and then closes them all.
/// It needs tokio's multi-threaded runtime.
pub async fn serve<H: Host>(
    listener: &TcpListener,
    limits: Limits,
    mut new_host: impl FnMut(SocketAddr) -> H,
    shutdown: impl Future<Output = ()>,
) {
    let (mut connections, mut turned_away, mut shutdown) = (JoinSet::new(), JoinSet::new(), pin!(shutdown));
    let budget = Arc::new(Budget::new(limits.memory));
    loop {
        let accepted = tokio::select! {
            biased;
            () = &mut shutdown => break,
            Some(_) = turned_away.join_next() => continue,
            Some(ended) = connections.join_next() => {
                if let Err(error) = ended {
                    tracing::error!(%error, "a connection failed");
                }
                continue;
            }
            accepted = listener.accept() => accepted,
        };
        match accepted {
            Ok((stream, peer)) if connections.len() < limits.connections => {
                connections.spawn(attend(stream, peer, new_host(peer), limits, Claim::on(budget.clone())));
            }
            Ok((stream, peer)) => {
                tracing::warn!(%peer, limit = limits.connections, "refusing a connection: too many are open");
                if turned_away.len() < MOST_TURNED_AWAY {
                    turned_away.spawn(turn_away(stream, limits.connections));
                }
            }
            Err(error) => {
                tracing::warn!(%error, "cannot accept a connection");
                tokio::time::sleep(ACCEPT_RETRY).await;
            }
        }
    }
    connections.shutdown().await;
}

async fn attend(stream: TcpStream, peer: SocketAddr, host: impl Host, limits: Limits, claim: Claim) {
    let _counted = OpenConnection::new();
    match connection::run(stream, peer, host, limits, claim).await {
        Ok(()) => tracing::debug!(%peer, "connection closed"),
        Err(error) => tracing::info!(%peer, %error, "connection lost"),
    }
}

async fn turn_away(stream: TcpStream, limit: usize) -> io::Result<()> {
    let refusal = hello::refusal(&format!("the daemon has its limit of {limit} connections open"));
    let mut link = Link::new(stream)?;
    link.start_sending(&[hello::GREETING, refusal.as_bytes()].concat())?;
    link.linger().await;
    Ok(())
}
