//! Entrants, and the processes that run them.

mod output;
mod runtimes;
mod sandbox;

#[cfg(all(target_os = "linux", not(feature = "portable")))]
#[path = "linux/mod.rs"]
mod system;
#[cfg(any(not(target_os = "linux"), feature = "portable"))]
#[path = "portable.rs"]
mod system;

use std::{collections::BTreeMap, ffi::OsString, fmt, io, path::PathBuf, process::Command};

use serde::{Deserialize, Serialize};

use crate::{Cause, secret::digest};
pub(crate) use output::Output;
pub use sandbox::Sandbox;
pub use system::supervise;
pub(crate) use system::{Core, Process};

/// The hidden subcommand of this program that calls [`supervise`].
pub const SUPERVISOR: &str = "supervise";
const LONGEST_NAME: usize = 200;

#[derive(Clone, Debug)]
pub struct Entrant {
    pub name: String,
    pub kind: Kind,
}

#[derive(Clone, Debug)]
pub enum Kind {
    /// The words after `mariod agent`, and the folder that files among them are relative to.
    BuiltIn(Vec<String>, Option<PathBuf>),
    Program(Program),
    /// It connects by itself, with a token.
    Remote,
    /// A folder that was handed in, or why it cannot be run.
    HandedIn(Result<Program, String>),
}

/// Commands for the system's shell.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Program {
    #[serde(skip)]
    pub folder: Option<PathBuf>,
    pub build: Option<String>,
    pub run: String,
    pub env: BTreeMap<String, String>,
    /// The port that it insists on.
    pub port: Option<u16>,
}

impl Entrant {
    /// A built-in agent, named by its words: `["mcts", "--iterations", "1000"]`.
    pub fn built_in(words: Vec<String>) -> Self {
        Self { name: words.join(" "), kind: Kind::BuiltIn(words, None) }
    }

    pub fn shell(name: &str, command: &str) -> Self {
        Self {
            name: name.to_owned(),
            kind: Kind::Program(Program { run: command.into(), ..Program::default() }),
        }
    }

    /// Other people's code, if it is that.
    pub fn program(&self) -> Option<&Program> {
        match &self.kind {
            Kind::Program(program) | Kind::HandedIn(Ok(program)) => Some(program),
            _ => None,
        }
    }

    pub(crate) fn fingerprint(&self) -> String {
        match &self.kind {
            Kind::BuiltIn(words, _) => words.join(" "),
            Kind::Program(program) => digest(serde_json::to_vec(program).expect("plain data")),
            Kind::Remote => "remote".into(),
            // It can rewrite its own commands, which must not stop the contest from being resumed.
            Kind::HandedIn(_) => "handed in".into(),
        }
    }

    pub fn check_names(entrants: &[Self]) -> Result<(), String> {
        let mut names = std::collections::HashSet::new();
        for Self { name, .. } in entrants {
            if name.trim().is_empty() || name.chars().count() > LONGEST_NAME {
                return Err(format!("the agent name {name:?} must have from 1 to {LONGEST_NAME} characters"));
            } else if name.contains(char::is_control) {
                return Err(format!("the agent name {name:?} has control characters"));
            } else if !names.insert(name) {
                return Err(format!("two agents are named {name:?}"));
            }
        }
        Ok(())
    }
}

/// What all of an entrant's processes together may use.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Allowance {
    /// Resident bytes.
    pub memory: u64,
    pub processes: usize,
}

impl Default for Allowance {
    fn default() -> Self {
        Self { memory: 2 << 30, processes: 64 }
    }
}

/// A process to run, and how to confine it.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Order {
    pub command: Vec<OsString>,
    pub folder: Option<OsString>,
    pub env: BTreeMap<String, String>,
    pub allowance: Allowance,
    pub core: Option<usize>,
    /// The command that goes before it to put it in a sandbox.
    pub sandbox: Option<Vec<OsString>>,
    /// The port to listen on inside the sandbox, whose network is its own.
    pub private_port: Option<u16>,
}

impl Order {
    pub fn built_in(words: &[String], folder: Option<&PathBuf>) -> io::Result<Self> {
        let command =
            [std::env::current_exe()?.into(), "agent".into()].into_iter().chain(words.iter().map(Into::into));
        Ok(Self { command: command.collect(), folder: folder.map(Into::into), ..Self::default() })
    }

    /// One of `program`'s commands.
    pub fn shell(program: &Program, command: &str) -> Self {
        let (shell, flag) = if cfg!(windows) { ("cmd", "/C") } else { ("/bin/sh", "-c") };
        // Python would otherwise keep what it prints until it exits, and lose it if it is killed.
        let mut env = BTreeMap::from([("PYTHONUNBUFFERED".into(), "1".into())]);
        env.extend(program.env.clone());
        let (command, folder) =
            (vec![shell.into(), flag.into(), command.into()], program.folder.clone().map(Into::into));
        Self { command, folder, env, ..Self::default() }
    }

    fn to_command(&self) -> Command {
        let mut command = Command::new(&self.command[0]);
        command.args(&self.command[1..]).envs(&self.env).stdin(std::process::Stdio::null());
        self.folder.iter().for_each(|folder| _ = command.current_dir(folder));
        command
    }
}

/// How a process ended.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Ending {
    Exited {
        succeeded: bool,
        status: String,
    },
    /// The contest ended it.
    Stopped,
    NotStarted(String),
    /// It went beyond a limit.
    Exceeded(Cause, String),
}

impl Ending {
    fn exited(status: std::process::ExitStatus) -> Self {
        Self::Exited { succeeded: status.success(), status: status.to_string() }
    }
}

impl fmt::Display for Ending {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Exited { status, .. } => write!(f, "its process ended with {status}"),
            Self::Stopped => f.write_str("it was stopped"),
            Self::NotStarted(reason) => write!(f, "it could not be started: {reason}"),
            Self::Exceeded(_, what) => f.write_str(what),
        }
    }
}
