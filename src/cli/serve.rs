use std::{
    io::{self, Write},
    net::SocketAddr,
};

use anyhow::Context;
use mariod_daemon::OpenHost;
use mariod_protocol::{DEFAULT_ADDRESS, Late};

use crate::{
    args::{self, DaemonArgs},
    runtime,
};

#[derive(clap::Args)]
pub struct Args {
    /// Where to listen; port 0 picks a free one
    #[arg(long, default_value = DEFAULT_ADDRESS, value_parser = args::resolve, value_name = "ADDR")]
    listen: SocketAddr,
    /// Refuse clients that ask for an untimed game
    #[arg(long)]
    timed_only: bool,
    #[command(flatten)]
    daemon: DaemonArgs,
}

#[tokio::main]
pub async fn run(args: Args, log: tracing::Level) -> anyhow::Result<()> {
    let clock = args.daemon.clock(Late::Hold)?;
    anyhow::ensure!(clock.is_some() || !args.timed_only, "--timed-only contradicts `--budget off`");
    let (_logging, interruption) = (runtime::start_logging(log), runtime::interruption()?);
    let listener =
        mariod_daemon::bind(args.listen).with_context(|| format!("cannot listen on {}", args.listen))?;
    writeln!(io::stdout(), "listening on {}", listener.local_addr()?)?;
    tracing::info!("clock: {}", clock.map_or("untimed".into(), |clock| clock.to_string()));

    let new_host = |peer| OpenHost::new(peer, clock, !args.timed_only, None);
    mariod_daemon::serve(&listener, args.daemon.limits(), new_host, interruption).await;
    tracing::info!("stopped");
    Ok(())
}
