//! How exactly the 42 ms clock judges: `cargo bench --bench clock` (Linux, two minutes).
//!
//! Clients answer after 35 ms and after 47 ms. Each brackets its real answer time with its own readings, and a
//! verdict is wrong if it contradicts that bracket.

#[allow(dead_code)]
#[path = "../support.rs"]
mod support;

use std::{
    hint::spin_loop,
    sync::{
        Barrier,
        atomic::{AtomicBool, Ordering::Relaxed},
    },
    thread::{self, sleep},
    time::{Duration, Instant},
};

use nix::sys::signal::Signal;
use serde_json::json;
use support::Daemon;

const BUDGET: Duration = Duration::from_millis(42);
const FREEZE: Duration = Duration::from_millis(200);
const CLIENTS: usize = 10;
const ROUNDS: usize = 100;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Condition {
    Idle,
    Busy,
    Frozen,
}

#[derive(Debug, Default)]
struct Count {
    in_time: usize,
    late: usize,
    wrong: usize,
    /// The client itself was held up, so that its bracket spans the budget.
    unbracketed: usize,
}

/// One answer after `delay`: whether it was ruled late, and the least and most time that it can have taken.
fn answer(
    wire: &mut support::Wire,
    delay: Duration,
    in_mid_tick: impl FnOnce(),
) -> (bool, Duration, Duration) {
    let asked = Instant::now();
    wire.play(json!({ "grids": [{ "merged": [1, 0] }] }));
    let seen = Instant::now();
    in_mid_tick();
    sleep((seen + delay).saturating_duration_since(Instant::now()));
    let least = seen.elapsed();
    wire.send("{\"act\":0}\n");
    let most = asked.elapsed();
    (wire.message()["game_over"]["result"]["outcome"] == "late", least, most)
}

fn measure(condition: Condition, delay: Duration) -> Count {
    let daemon = Daemon::start("--late forfeit --first-budget 1ms");
    let (barrier, is_done) = (&Barrier::new(CLIENTS + 1), AtomicBool::new(false));
    let answers = thread::scope(|scope| {
        for _ in
            (0..2 * thread::available_parallelism().unwrap().get()).filter(|_| condition == Condition::Busy)
        {
            scope.spawn(|| {
                while !is_done.load(Relaxed) {
                    spin_loop()
                }
            });
        }
        let client = move |mut wire: support::Wire| {
            let round = |_| {
                barrier.wait();
                answer(&mut wire, delay, || _ = (condition == Condition::Frozen).then(|| barrier.wait()))
            };
            (0..ROUNDS).map(round).collect::<Vec<_>>()
        };
        let clients: Vec<_> =
            (0..CLIENTS).map(|_| daemon.json()).map(|wire| scope.spawn(move || client(wire))).collect();
        for _ in 0..ROUNDS {
            barrier.wait();
            if condition == Condition::Frozen {
                barrier.wait();
                daemon.signal(Signal::SIGSTOP);
                sleep(FREEZE);
                daemon.signal(Signal::SIGCONT);
            }
        }
        let answers: Vec<_> = clients.into_iter().flat_map(|client| client.join().unwrap()).collect();
        is_done.store(true, Relaxed);
        answers
    });
    let mut count = Count::default();
    for (is_late, least, most) in answers {
        *if is_late { &mut count.late } else { &mut count.in_time } += 1;
        count.wrong += usize::from(if is_late { most <= BUDGET } else { least > BUDGET });
        count.unbracketed += usize::from(least <= BUDGET && most > BUDGET);
    }
    count
}

fn main() {
    for condition in [Condition::Idle, Condition::Busy, Condition::Frozen] {
        for delay in [35, 47].map(Duration::from_millis) {
            println!("{condition:?}, answers after {delay:?}: {:?}", measure(condition, delay));
        }
    }
}
