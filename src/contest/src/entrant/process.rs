//! An entrant's process, with what it prints.

use std::{io, path::PathBuf, sync::Arc, time::Duration};

use mariod_system::{Ending, Invocation, Order};
use tokio::net::TcpListener;

use super::{Output, Program};

/// A service manager signals a contest's processes one after another. An entrant that gets the signal first must
/// not lose its game for that, so its end counts only if the contest outlasts it by this long.
const TERMINATION_GRACE: Duration = Duration::from_secs(2);

pub(crate) fn built_in_order(words: &[String], folder: Option<&PathBuf>) -> io::Result<Order> {
    let start = [std::env::current_exe()?.into(), "agent".into()];
    let words = start.into_iter().chain(words.iter().map(Into::into)).collect();
    Ok(Order::new(Invocation::Words(words), folder.map(Into::into)))
}

impl Program {
    /// For one of its commands.
    pub(crate) fn order(&self, command: &str) -> Order {
        let mut order = Order::new(Invocation::Shell(command.into()), self.folder.clone().map(Into::into));
        // Python would otherwise keep what it prints until it exits, and lose it if it is killed.
        order.env.insert("PYTHONUNBUFFERED".into(), "1".into());
        order.env.extend(self.env.clone());
        order
    }
}

/// Dropping it ends the entrant.
pub(crate) struct Process {
    process: mariod_system::Process,
    output: Arc<Output>,
}

impl Process {
    pub fn start(order: &Order, output: Arc<Output>) -> io::Result<Self> {
        let kept = output.clone();
        Ok(Self { process: mariod_system::Process::start(order, move |bytes| kept.add(bytes))?, output })
    }

    /// The listener inside its sandbox. `None` if the sandbox could not be set up.
    pub async fn listener(&self) -> io::Result<Option<TcpListener>> {
        self.process.listener().await
    }

    /// Returns once all its processes are gone and their output is read.
    pub async fn run_until(self, stop: impl Future<Output = ()>) -> Ending {
        let mut flood = None;
        let stop = async {
            tokio::select! {
                ending = self.output.flooded() => flood = Some(ending),
                () = stop => {}
            }
        };
        let ending = self.process.run_until(stop).await;
        if let Ending::Exited { was_terminated: true, .. } = ending {
            tokio::time::sleep(TERMINATION_GRACE).await;
        }
        flood.unwrap_or(ending)
    }
}
