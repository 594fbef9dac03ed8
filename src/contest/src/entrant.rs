//! An entrant's program, and the process that runs it.

use std::{ffi::OsString, io, net::SocketAddr, process::Stdio};

use mariod_protocol::ADDRESS_VARIABLE;
use tokio::{
    io::{AsyncBufReadExt, AsyncRead, AsyncReadExt, BufReader},
    process::{Child, Command},
};

/// Bytes of each output stream that are logged. The rest is read and dropped.
const LOGGED_OUTPUT: u64 = 16 << 10;

#[derive(Clone, Debug)]
pub struct Entrant {
    pub name: String,
    pub program: OsString,
    pub arguments: Vec<OsString>,
}

impl Entrant {
    /// A command line for the system's shell.
    pub fn shell(name: &str, command: &str) -> Self {
        let (shell, flag) = if cfg!(windows) { ("cmd", "/C") } else { ("sh", "-c") };
        Self { name: name.to_owned(), program: shell.into(), arguments: vec![flag.into(), command.into()] }
    }

    pub(crate) fn spawn(&self, daemon: SocketAddr) -> io::Result<Process> {
        let mut command = Command::new(&self.program);
        command.args(&self.arguments).env(ADDRESS_VARIABLE, daemon.to_string()).kill_on_drop(true);
        command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped());
        #[cfg(unix)]
        command.process_group(0);
        let mut child = command.spawn()?;
        tokio::spawn(log_output(self.name.clone(), child.stdout.take().expect("it is piped")));
        tokio::spawn(log_output(self.name.clone(), child.stderr.take().expect("it is piped")));
        Ok(Process { group: child.id(), child })
    }
}

/// Dropping it kills the process and its process group.
pub(crate) struct Process {
    pub child: Child,
    group: Option<u32>,
}

impl Process {
    pub fn kill(&mut self) {
        let _group = self.group.take();
        #[cfg(unix)]
        if let Some(group) = _group {
            // It fails only if the group is already gone.
            let _ =
                nix::sys::signal::killpg(nix::unistd::Pid::from_raw(group as i32), nix::sys::signal::SIGKILL);
        }
        let _ = self.child.start_kill();
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.kill();
    }
}

async fn log_output(agent: String, mut output: impl AsyncRead + Unpin) {
    let mut lines = BufReader::new((&mut output).take(LOGGED_OUTPUT)).split(b'\n');
    while let Ok(Some(line)) = lines.next_segment().await {
        // Quoted, so that an entrant cannot write control codes to the organiser's terminal.
        tracing::info!(agent, "says {:?}", String::from_utf8_lossy(&line).trim_end());
    }
    let _ = tokio::io::copy(&mut output, &mut tokio::io::sink()).await;
}
