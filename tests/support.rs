//! Starting the binary, and talking to it byte by byte.

use std::{
    io::{BufRead, BufReader, Read, Write},
    net::{SocketAddr, TcpStream},
    path::Path,
    process::{Child, Command, Output, Stdio},
    time::Duration,
};

use nix::{sys::signal::Signal, unistd::Pid};
use serde_json::Value;
use socket2::{Domain, Socket, Type};

pub const BINARY: &str = env!("CARGO_BIN_EXE_mariod");
/// Only a failing test waits this long.
const PATIENCE: Duration = Duration::from_secs(30);

/// The default store is then in a folder that is the test's own.
pub fn run(arguments: &[&str]) -> Output {
    run_in(tempfile::tempdir().unwrap().path(), arguments)
}

pub fn run_in(folder: &Path, arguments: &[&str]) -> Output {
    Command::new(BINARY).args(arguments).current_dir(folder).output().unwrap()
}

pub fn stdout_of(arguments: &[&str]) -> String {
    let output = run(arguments);
    assert!(output.status.success(), "{arguments:?}: {}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

pub fn json_of(arguments: &[&str]) -> Vec<Value> {
    stdout_of(&[arguments, &["--json"]].concat())
        .lines()
        .map(|line| serde_json::from_str(line).unwrap())
        .collect()
}

#[track_caller]
pub fn assert_refused(arguments: &[&str], cause: &str) {
    let output = run(arguments);
    let message = String::from_utf8_lossy(&output.stderr);
    assert!(!output.status.success() && message.contains(cause), "{arguments:?}: {message}");
}

pub fn signal(process: &Child, signal: Signal) {
    nix::sys::signal::kill(Pid::from_raw(process.id() as i32), signal).unwrap();
}

/// `mariod serve` on a free port, killed when dropped.
pub struct Daemon {
    pub process: Child,
    pub address: SocketAddr,
}

impl Daemon {
    pub fn start(flags: &str) -> Self {
        let mut command = Command::new(BINARY);
        command.args(["serve", "--listen", "127.0.0.1:0", "--no-store"]).args(flags.split_whitespace());
        let mut process = command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        let mut line = String::new();
        BufReader::new(process.stdout.take().unwrap()).read_line(&mut line).unwrap();
        Self { process, address: line.strip_prefix("listening on ").unwrap().trim().parse().unwrap() }
    }

    pub fn signal(&self, which: Signal) {
        signal(&self.process, which);
    }

    /// A connection that has been greeted.
    pub fn connect(&self) -> Wire {
        self.connect_with(|_| {})
    }

    pub fn connect_with(&self, prepare: impl FnOnce(&Socket)) -> Wire {
        let socket = Socket::new(Domain::IPV4, Type::STREAM, None).unwrap();
        prepare(&socket);
        socket.connect(&self.address.into()).unwrap();
        socket.set_tcp_nodelay(true).unwrap();
        socket.set_read_timeout(Some(PATIENCE)).unwrap();
        let (mut wire, mut greeting) = (Wire(BufReader::new(socket.into())), [0; 20]);
        wire.0.read_exact(&mut greeting).unwrap();
        assert_eq!(&greeting, b"Server: Hi! Welcome.");
        wire
    }

    pub fn classic(&self) -> Wire {
        let mut wire = self.connect();
        wire.send("Client: Dear Server, hello! I am a test\r\n");
        wire
    }

    pub fn json(&self) -> Wire {
        self.connect().into_json()
    }
}

impl Drop for Daemon {
    fn drop(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}

pub struct Wire(pub BufReader<TcpStream>);

impl Wire {
    pub fn into_json(mut self) -> Self {
        self.send("MARIOD 1 json\n");
        assert_eq!(self.line(), "MARIOD OK\n");
        self
    }

    pub fn send(&mut self, bytes: impl AsRef<[u8]>) {
        self.0.get_mut().write_all(bytes.as_ref()).unwrap();
    }

    /// One read, which is how classic clients take a message. It is empty once the daemon has closed.
    pub fn read(&mut self) -> String {
        let bytes = self.0.fill_buf().unwrap().to_vec();
        self.0.consume(bytes.len());
        String::from_utf8(bytes).unwrap()
    }

    pub fn exchange(&mut self, line: &str) -> String {
        self.send(line);
        self.read()
    }

    pub fn line(&mut self) -> String {
        let mut line = String::new();
        self.0.read_line(&mut line).unwrap();
        line
    }

    pub fn message(&mut self) -> Value {
        serde_json::from_str(&self.line()).unwrap()
    }

    pub fn ask(&mut self, message: Value) -> Value {
        self.send(format!("{message}\n"));
        self.message()
    }

    /// Starts a game and returns its first observation.
    pub fn play(&mut self, game: Value) -> Value {
        let start = self.ask(serde_json::json!({ "play": game }));
        assert!(start["start"].is_object(), "{start}");
        self.message()["observation"].take()
    }

    pub fn act(&mut self, keys: u8) -> Value {
        self.ask(serde_json::json!({ "act": keys }))
    }

    /// Holds `keys` until the game is over, and returns its result.
    pub fn finish(&mut self, keys: u8) -> Value {
        loop {
            if let Some(end) = self.act(keys).get_mut("game_over") {
                return end["result"].take();
            }
        }
    }
}
