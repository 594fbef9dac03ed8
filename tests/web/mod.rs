//! The web pages, over HTTP and in Chromium, which needs `chromedriver` on the path.

mod breeding;
mod browser;
mod games;
mod http;
mod requests;

use std::{
    io::{BufRead, BufReader},
    net::SocketAddr,
    path::Path,
    process::{Command, Stdio},
    thread,
    time::{Duration, Instant},
};

use serde_json::Value;

use crate::support::{BINARY, Daemon};

/// Only a failing test waits this long.
const PATIENCE: Duration = Duration::from_secs(120);

/// A subcommand with `--web`, killed when dropped.
struct Site {
    daemon: Daemon,
    pages: SocketAddr,
    /// What it wrote to standard error before it named the pages.
    preamble: String,
}

impl Site {
    fn serve(folder: &Path) -> Self {
        let mut site = Self::start(folder, &["serve", "--listen", "127.0.0.1:0", "--budget", "off"]);
        let mut line = String::new();
        BufReader::new(site.daemon.process.stdout.take().unwrap()).read_line(&mut line).unwrap();
        site.daemon.address = line.strip_prefix("listening on ").unwrap().trim().parse().unwrap();
        site
    }

    fn start(folder: &Path, arguments: &[&str]) -> Self {
        let mut command = Command::new(BINARY);
        command.args(arguments).args(["--web", "0"]).current_dir(folder).stdin(Stdio::null());
        let mut process = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        let (mut log, mut preamble) = (BufReader::new(process.stderr.take().unwrap()), String::new());
        while !preamble.contains("pages at") {
            assert_ne!(log.read_line(&mut preamble).unwrap(), 0, "{preamble}");
        }
        thread::spawn(move || log.lines().count());
        let pages = preamble.trim_end().trim_end_matches('/').rsplit("//").next().unwrap().parse().unwrap();
        Self { daemon: Daemon { process, address: pages }, pages, preamble }
    }

    fn url(&self, path: &str) -> String {
        format!("http://{}{path}", self.pages)
    }

    fn get(&self, path: &str) -> http::Response {
        http::send(self.pages, "GET", path, &[], None)
    }

    fn post(&self, path: &str, body: Value) -> http::Response {
        http::send(self.pages, "POST", path, &[], Some(&body))
    }
}

#[track_caller]
fn eventually<T>(what: &str, mut attempt: impl FnMut() -> Option<T>) -> T {
    let deadline = Instant::now() + PATIENCE;
    loop {
        if let Some(found) = attempt() {
            return found;
        }
        assert!(Instant::now() < deadline, "waited in vain for {what}");
        thread::sleep(Duration::from_millis(40));
    }
}
