//! Entrants' processes where there is no supervisor: only the first is killed, and nothing is limited or pinned.

use std::{io, process::Stdio, sync::Arc, time::Duration};

use tokio::{
    net::TcpListener,
    process::{Child, Command},
    task::JoinSet,
};

use super::{Ending, Order, Output};

/// A process that it started may keep its output open.
const LAST_WORDS: Duration = Duration::from_millis(250);

pub fn supervise() -> io::Result<()> {
    Err(unsupported())
}

fn unsupported() -> io::Error {
    io::Error::new(io::ErrorKind::Unsupported, "entrants are supervised and sandboxed only on Linux")
}

pub(crate) struct Core {
    pub number: usize,
}

impl Core {
    pub fn claim() -> Option<Self> {
        None
    }
}

pub(crate) struct Process {
    child: Child,
    output: Arc<Output>,
    drains: JoinSet<()>,
}

impl Process {
    pub fn start(order: &Order, output: Arc<Output>) -> io::Result<Self> {
        if order.sandbox.is_some() {
            return Err(unsupported());
        }
        let mut command = Command::from(order.to_command());
        let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).kill_on_drop(true).spawn()?;
        let (stdout, stderr) = child.stdout.take().zip(child.stderr.take()).expect("they are piped");
        let (mut drains, kept) = (JoinSet::new(), output.clone());
        drains.spawn(async move { _ = tokio::join!(kept.drain(stdout), kept.drain(stderr)) });
        Ok(Self { child, output, drains })
    }

    pub async fn listener(&self) -> io::Result<Option<TcpListener>> {
        Err(unsupported())
    }

    pub async fn run_until(mut self, stop: impl Future<Output = ()>) -> Ending {
        let ending = tokio::select! {
            status = self.child.wait() => status.map_or(Ending::Stopped, Ending::exited),
            flood = self.output.flooded() => flood,
            () = stop => Ending::Stopped,
        };
        let _ = self.child.kill().await;
        let _ = tokio::time::timeout(LAST_WORDS, self.drains.join_next()).await;
        ending
    }
}
