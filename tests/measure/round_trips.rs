//! Classic round trips beside a bare TCP ping-pong: `cargo bench --bench round_trips` (Linux, two cores).

#[allow(dead_code)]
#[path = "../support.rs"]
mod support;

use std::{
    fs,
    io::{Read, Write},
    net::{TcpListener, TcpStream},
    thread,
    time::{Duration, Instant},
};

use nix::{
    sched::{CpuSet, sched_setaffinity},
    unistd::{Pid, gettid},
};
use support::Daemon;

const ROUND: Duration = Duration::from_millis(400);
const ROUNDS: usize = 9;
const OBSERVATION_BYTES: usize = 1100;

/// Threads and processes started afterwards inherit the core.
fn pin_to(core: usize) {
    let mut cores = CpuSet::new();
    cores.set(core).unwrap();
    sched_setaffinity(Pid::from_raw(0), &cores).unwrap();
}

/// A server, the connection to it, and the `/proc` folders of its threads.
struct Peer {
    stream: TcpStream,
    tasks: Box<dyn Fn() -> Vec<std::path::PathBuf>>,
    rates: Vec<f64>,
    cpu_micros: Vec<f64>,
}

impl Peer {
    fn new(stream: TcpStream, tasks: impl Fn() -> Vec<std::path::PathBuf> + 'static) -> Self {
        stream.set_nodelay(true).unwrap();
        Self { stream, tasks: Box::new(tasks), rates: Vec::new(), cpu_micros: Vec::new() }
    }

    fn cpu_nanos(&self) -> f64 {
        let of = |task: std::path::PathBuf| {
            fs::read_to_string(task.join("schedstat")).ok()?.split(' ').next()?.parse::<f64>().ok()
        };
        (self.tasks)().into_iter().filter_map(of).sum()
    }

    /// Runs and jumps through one game after another.
    fn play_a_round(&mut self) {
        let (cpu, start, mut trips, mut buffer) = (self.cpu_nanos(), Instant::now(), 0.0, [0; 4096]);
        let mut line = &b"reset\r\n"[..];
        while start.elapsed() < ROUND {
            self.stream.write_all(line).unwrap();
            assert!(self.stream.read(&mut buffer).unwrap() > 0);
            line = match &buffer {
                [b'F', ..] => b"reset\r\n",
                _ if buffer.starts_with(b"O false true") => b"01001\r\n",
                _ => b"01011\r\n",
            };
            trips += 1.0;
        }
        self.rates.push(trips / start.elapsed().as_secs_f64());
        self.cpu_micros.push((self.cpu_nanos() - cpu) / trips / 1000.0);
    }
}

fn bare_ping_pong() -> Peer {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let (stream, (id, thread_id)) =
        (TcpStream::connect(listener.local_addr().unwrap()).unwrap(), std::sync::mpsc::channel());
    thread::spawn(move || {
        id.send(gettid()).unwrap();
        let (mut stream, mut buffer) = (listener.accept().unwrap().0, [0; 4096]);
        stream.set_nodelay(true).unwrap();
        while stream.read(&mut buffer).unwrap() > 0 {
            stream.write_all(&[b'0'; OBSERVATION_BYTES]).unwrap();
        }
    });
    let thread_id = thread_id.recv().unwrap();
    Peer::new(stream, move || vec![format!("/proc/self/task/{thread_id}").into()])
}

fn median(values: &mut [f64]) -> f64 {
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

fn main() {
    for (placing, client_core) in [("different cores", 1), ("one core", 0)] {
        for flags in ["", "--budget off"] {
            pin_to(0);
            let store = tempfile::NamedTempFile::new().unwrap();
            let start = Instant::now();
            let daemon = Daemon::start(&format!("{flags} --store {}", store.path().display()));
            let (start_up, process) = (start.elapsed(), format!("/proc/{}", daemon.process.id()));
            let tasks = format!("{process}/task");
            let threads = move || fs::read_dir(&tasks).unwrap().map(|task| task.unwrap().path()).collect();
            let mut peers = [Peer::new(daemon.classic().0.into_inner(), threads), bare_ping_pong()];
            pin_to(client_core);
            (0..ROUNDS).for_each(|_| peers.iter_mut().for_each(Peer::play_a_round));

            let [(rate, cpu), (bare_rate, bare_cpu)] =
                peers.each_mut().map(|peer| (median(&mut peer.rates), median(&mut peer.cpu_micros)));
            let memory = daemon.megabytes("VmHWM");
            println!("{placing}, {}:", if flags.is_empty() { "timed" } else { "untimed" });
            println!(
                "  {rate:.0} round trips a second, {:.0}% of the bare {bare_rate:.0}",
                100.0 * rate / bare_rate
            );
            println!("  {cpu:.1} µs of server CPU each, {:.2} times the bare {bare_cpu:.1}", cpu / bare_cpu);
            println!("  peak memory {memory} MB; listening after {start_up:.1?}");
        }
    }
}
