//! The process that starts an entrant, holds it to its allowance, and leaves nothing of it behind.

use std::{
    ffi::OsString,
    io::{self, Write},
    os::{
        fd::AsFd,
        unix::process::{CommandExt, ExitStatusExt},
    },
    process::{Command, ExitStatus},
    time::Duration,
};

use bytesize::ByteSize;
use rustix::thread::{CpuSet, sched_getaffinity, sched_setaffinity};
use tokio::{
    io::AsyncReadExt,
    net::UnixStream,
    signal::unix::{SignalKind, signal},
};

use super::{LAUNCHER_ORDER, SUPERVISOR_ORDER, descendants};
use crate::{Allowance, Ending, Excess, Order, order::command_of};

const INSPECTION_PERIOD: Duration = Duration::from_millis(50);
/// All that a sandbox gets of the organiser's environment.
const PASSED_VARIABLES: [&str; 4] = ["PATH", "LANG", "JAVA_HOME", "TZ"];

#[tokio::main(flavor = "current_thread")]
pub(super) async fn run(order: &Order) -> io::Result<()> {
    let mut contest = std::os::unix::net::UnixStream::from(io::stdin().as_fd().try_clone_to_owned()?);
    let ending = watch(order, contest.try_clone()?)
        .await
        .unwrap_or_else(|error| Ending::NotStarted(error.to_string()));
    descendants::kill_all();
    // The contest may be gone.
    let _ = contest.write_all(&serde_json::to_vec(&ending)?);
    Ok(())
}

async fn watch(order: &Order, contest: std::os::unix::net::UnixStream) -> io::Result<Ending> {
    contest.set_nonblocking(true)?;
    let mut contest = UnixStream::from_std(contest)?;
    let (mut child_ended, mut terminate) = (signal(SignalKind::child())?, signal(SignalKind::terminate())?);
    descendants::adopt_orphans()?;
    let first = start(order)?;
    let mut inspections = tokio::time::interval(INSPECTION_PERIOD);
    inspections.set_missed_tick_behavior(tokio::time::MissedTickBehavior::Delay);
    loop {
        let ending = tokio::select! {
            biased;
            _ = inspections.tick() => inspect(order.allowance),
            _ = child_ended.recv() => descendants::reap(first).map(Ending::exited),
            _ = contest.read_u8() => Some(Ending::Stopped),
            _ = terminate.recv() => Some(Ending::exited(ExitStatus::from_raw(libc::SIGTERM))),
        };
        if let Some(ending) = ending {
            return Ok(ending);
        }
    }
}

/// Returns the process's id.
fn start(order: &Order) -> io::Result<u32> {
    let mut command = match &order.sandbox {
        Some(sandbox) => sandboxed(sandbox, order)?,
        None => order.to_command(),
    };
    // The child inherits the core, and the supervisor then leaves it to the child.
    let own_cores = sched_getaffinity(None)?;
    if let Some(core) = order.core {
        let mut cores = CpuSet::new();
        cores.set(core);
        sched_setaffinity(None, &cores)?;
    }
    let child = command.env_remove(SUPERVISOR_ORDER).process_group(0).spawn();
    sched_setaffinity(None, &own_cores)?;
    Ok(child?.id())
}

/// The entrant's own variables travel as data: set here, they would act on bubblewrap.
fn sandboxed(sandbox: &[OsString], order: &Order) -> io::Result<Command> {
    let mut command = command_of(sandbox);
    let passed = PASSED_VARIABLES.into_iter().filter_map(|name| Some((name, std::env::var_os(name)?)));
    let inner = serde_json::to_string(&Order { sandbox: None, ..order.clone() })?;
    command.env_clear().envs(passed).env("HOME", "/tmp").env(LAUNCHER_ORDER, inner);
    Ok(command)
}

fn inspect(Allowance { memory, processes }: Allowance) -> Option<Ending> {
    let running: Vec<_> = descendants::all().take(processes.saturating_add(1)).collect();
    if running.len() > processes {
        return Some(Ending::Exceeded(
            Excess::Processes,
            format!("it ran more than the limit of {processes} processes"),
        ));
    }
    let (used, limit) = (ByteSize(descendants::memory_beyond(memory, &running)?), ByteSize(memory));
    Some(Ending::Exceeded(Excess::Memory, format!("it used {used} of memory, and the limit is {limit}")))
}
