//! What all of this process's listeners have done, for monitoring.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use mariod_protocol::{GameResult, Outcome};

const OUTCOMES: [Outcome; 6] =
    [Outcome::Won, Outcome::Died, Outcome::OutOfTime, Outcome::Late, Outcome::Crashed, Outcome::BadMessage];

static CONNECTIONS: AtomicU64 = AtomicU64::new(0);
static GAMES: [AtomicU64; OUTCOMES.len()] = [const { AtomicU64::new(0) }; OUTCOMES.len()];
static TICKS: AtomicU64 = AtomicU64::new(0);
static MISSED_TICKS: AtomicU64 = AtomicU64::new(0);
static DOUBTFUL_TICKS: AtomicU64 = AtomicU64::new(0);

/// Counts as a connection while it lives.
pub(crate) struct OpenConnection(());

impl OpenConnection {
    pub fn new() -> Self {
        CONNECTIONS.fetch_add(1, Relaxed);
        Self(())
    }
}

impl Drop for OpenConnection {
    fn drop(&mut self) {
        CONNECTIONS.fetch_sub(1, Relaxed);
    }
}

pub(crate) fn count_game(result: &GameResult) {
    GAMES[result.outcome as usize].fetch_add(1, Relaxed);
    TICKS.fetch_add(result.ticks.into(), Relaxed);
    MISSED_TICKS.fetch_add(result.missed_ticks.into(), Relaxed);
    DOUBTFUL_TICKS.fetch_add(result.doubtful_ticks.into(), Relaxed);
}

/// In the text format of Prometheus.
pub fn metrics() -> String {
    let family = |name: &str, kind: &str, samples: &[(String, &AtomicU64)]| {
        let lines =
            samples.iter().map(|(labels, count)| format!("mariod_{name}{labels} {}\n", count.load(Relaxed)));
        format!("# TYPE mariod_{name} {kind}\n{}", lines.collect::<String>())
    };
    let games = OUTCOMES.map(|outcome| {
        (format!("{{outcome=\"{}\"}}", outcome.to_string().replace(' ', "_")), &GAMES[outcome as usize])
    });
    [
        family("connections", "gauge", &[(String::new(), &CONNECTIONS)]),
        family("games_total", "counter", &games),
        family("ticks_total", "counter", &[(String::new(), &TICKS)]),
        family("missed_ticks_total", "counter", &[(String::new(), &MISSED_TICKS)]),
        family("doubtful_ticks_total", "counter", &[(String::new(), &DOUBTFUL_TICKS)]),
    ]
    .concat()
}
