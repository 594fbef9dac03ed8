//! The clock and the limits of a daemon.

use std::{
    net::{SocketAddr, ToSocketAddrs},
    num::NonZeroUsize,
    ops::RangeInclusive,
    time::Duration,
};

use bytesize::ByteSize;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use mariod_daemon::Limits;
use mariod_protocol::{Clock, Late};

const SHORTEST: Duration = Duration::from_millis(1);
const LONGEST: Duration = Duration::from_secs(3600);
/// Descriptors that agents must leave to the pages, the store and the rest.
const SPARE_DESCRIPTORS: usize = mariod_web::MOST_CONNECTIONS + 64;

#[derive(Clone, Copy)]
struct Budget(Option<Duration>);

#[derive(clap::Args)]
pub struct DaemonArgs {
    /// The time for each answer, or `off` for untimed games
    #[arg(long, default_value = "42ms", value_parser = budget, value_name = "TIME|off", help_heading = "Clock")]
    budget: Budget,
    /// What lateness costs: ticks played with the last keys, the game, or the game if the mean answer is late
    /// [default: hold for serve, forfeit in a contest]
    #[arg(long, value_parser = late_parser(), ignore_case = true, help_heading = "Clock")]
    late: Option<Late>,
    /// Missed ticks that a game may have before it is forfeited
    #[arg(long, default_value_t = 0, value_name = "N", help_heading = "Clock")]
    allowed_misses: u32,
    /// The time for an agent's very first answer
    #[arg(long, default_value = "1s", value_parser = duration, value_name = "TIME", help_heading = "Clock")]
    first_budget: Duration,
    /// The time to connect and get ready, and to take delivery of a message
    #[arg(long, default_value = "10s", value_parser = duration, value_name = "TIME", help_heading = "Clock")]
    ready_timeout: Duration,
    /// Connections that may be open at once
    #[arg(long, default_value = "4096", value_name = "N")]
    max_connections: NonZeroUsize,
    /// The memory that connections may hold together, for large messages, levels and saved states
    #[arg(long, default_value = "2GiB", value_parser = super::size, value_name = "SIZE")]
    max_memory: ByteSize,
}

impl DaemonArgs {
    pub fn clock(&self, default: Late) -> anyhow::Result<Option<Clock>> {
        let (late, allowed_misses) = (self.late.unwrap_or(default), self.allowed_misses);
        anyhow::ensure!(
            allowed_misses == 0 || late == Late::Forfeit,
            "--allowed-misses goes with `--late forfeit`"
        );
        let first_budget_us = self.first_budget.as_micros() as u32;
        Ok(self.budget.0.map(|budget| Clock {
            budget_us: budget.as_micros() as u32,
            first_budget_us,
            late,
            allowed_misses,
        }))
    }

    /// It raises the process's limit of open files as far as they need.
    pub fn limits(&self) -> Limits {
        let wanted = self.max_connections.get().saturating_add(SPARE_DESCRIPTORS);
        let granted = rlimit::increase_nofile_limit(wanted as u64).map_or(wanted, |limit| limit as usize);
        let connections = self.max_connections.get().min(granted - SPARE_DESCRIPTORS.min(granted / 2));
        if connections < self.max_connections.get() {
            tracing::info!(
                "the system allows {granted} open files, which leaves room for {connections} connections"
            );
        }
        Limits {
            connections,
            memory: self.max_memory.0.try_into().unwrap_or(usize::MAX),
            ready_timeout: self.ready_timeout,
            idle_timeout: None,
        }
    }
}

fn duration(text: &str) -> Result<Duration, String> {
    duration_within(text, SHORTEST..=LONGEST)
}

pub fn long_duration(text: &str) -> Result<Duration, String> {
    duration_within(text, Duration::from_secs(1)..=Duration::from_secs(30 * 24 * 3600))
}

fn duration_within(text: &str, range: RangeInclusive<Duration>) -> Result<Duration, String> {
    let duration = humantime::parse_duration(text).map_err(|error| error.to_string())?;
    let [from, to] = [*range.start(), *range.end()].map(humantime::format_duration);
    range.contains(&duration).then_some(duration).ok_or_else(|| format!("it must be from {from} to {to}"))
}

fn budget(text: &str) -> Result<Budget, String> {
    (!text.eq_ignore_ascii_case("off")).then(|| duration(text)).transpose().map(Budget)
}

fn late_parser() -> impl TypedValueParser<Value = Late> {
    PossibleValuesParser::new(["hold", "forfeit", "mean"]).map(|name| match name.to_lowercase().as_str() {
        "hold" => Late::Hold,
        "forfeit" => Late::Forfeit,
        _ => Late::Mean,
    })
}

/// HOST:PORT, by IPv4 if the host has both kinds of address: the classic clients know no other.
pub fn resolve(text: &str) -> Result<SocketAddr, String> {
    let addresses = text.to_socket_addrs().map_err(|error| format!("{error}; an address is HOST:PORT"))?;
    addresses.min_by_key(SocketAddr::is_ipv6).ok_or_else(|| "the host has no address".into())
}
