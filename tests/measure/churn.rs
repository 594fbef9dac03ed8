//! Whether anything leaks: `cargo bench --bench churn` (Linux, a quarter of an hour).
//!
//! Clients of every kind come and go, well and badly. Each minute it prints what the daemon holds.

#[allow(dead_code)]
#[path = "../support.rs"]
mod support;

use std::{
    fs,
    io::{Read, Write},
    net::{SocketAddr, TcpStream},
    thread::sleep,
    time::{Duration, Instant},
};

use mariod_client::{Batch, Client, Keys, Play, Sequence};
use serde_json::json;
use socket2::SockRef;
use support::{Daemon, Wire};

const MINUTES: u32 = 15;
/// Between visits, so that the ports of closed connections do not run out.
const PAUSE: Duration = Duration::from_millis(2);
/// Connections that are left open for a while, and then reset.
const LINGERING: usize = 50;

/// Returns the connection if it is to linger.
fn visit(daemon: &Daemon, pages: SocketAddr, number: usize) -> Option<Wire> {
    let options = format!("-ls {number} -ld {} -tl 1", number % 30);
    match number % 9 {
        0 => {
            let mut wire = daemon.classic();
            let mut reply = wire.exchange(&format!("reset {options}\r\n"));
            while reply.starts_with('O') {
                reply = wire.exchange("01001\r\n");
            }
        }
        1 => {
            let mut wire = daemon.json();
            wire.play(json!({ "edition": "2011", "options": options, "grids": [{ "scene": 1 }] }));
            wire.finish(2);
        }
        2 => {
            let mut client = Client::connect(daemon.address).unwrap();
            client.start(Play { options, untimed: true, ..Play::default() }).unwrap();
            (0..5).for_each(|slot| client.save(slot).unwrap());
        }
        3 => {
            let mut client = Client::connect(daemon.address).unwrap();
            client.start_batch(Batch { options, games: 100, ..Batch::default() }).unwrap();
            client.step(Sequence(vec![Keys::RIGHT; 100])).unwrap();
        }
        4 => daemon.json().send(format!("{}\n{{\"ac", json!({ "play": { "options": options } }))),
        5 => daemon.json().send([0xff, b'\n'].repeat(5000)),
        6 => {
            let mut wire = daemon.json();
            wire.send(format!("{}\n", json!({ "play": { "options": options } })));
            return Some(wire);
        }
        7 => return Some(daemon.connect()),
        _ => {
            let mut stream = TcpStream::connect(pages).unwrap();
            let path = if number.is_multiple_of(100) { "/api/overview" } else { "/metrics" };
            write!(stream, "GET {path} HTTP/1.1\r\nhost: localhost\r\n\r\n").unwrap();
            stream.read_to_end(&mut Vec::new()).unwrap();
        }
    }
    None
}

fn main() {
    let store = tempfile::NamedTempFile::new().unwrap();
    let mut daemon = Daemon::start(&format!("--store {} --keep 16MiB --web 0", store.path().display()));
    let (pages, _) = daemon.wait_for_pages();
    let (start, mut visits, mut lingering) = (Instant::now(), 0, std::collections::VecDeque::new());
    println!("minute  connections  memory, MB  descriptors  store, MB");
    for minute in 1..=MINUTES {
        while start.elapsed() < minute * Duration::from_secs(60) {
            lingering.extend(visit(&daemon, pages, visits));
            if lingering.len() > LINGERING {
                let wire = lingering.pop_front().unwrap();
                SockRef::from(wire.0.get_ref()).set_linger(Some(Duration::ZERO)).unwrap();
            }
            visits += 1;
            sleep(PAUSE);
        }
        let descriptors = fs::read_dir(format!("/proc/{}/fd", daemon.process.id())).unwrap().count();
        let (memory, stored) = (daemon.megabytes("VmRSS"), fs::metadata(&store).unwrap().len() as f64 / 1e6);
        println!("{minute:>6}  {visits:>11}  {memory:>10.1}  {descriptors:>11}  {stored:>9.1}");
    }
}
