//! Round trips by encoding, level and number of clients: `cargo bench --bench interfaces` (one minute).

#[allow(dead_code)]
#[path = "../support.rs"]
mod support;

use std::{
    sync::Barrier,
    thread,
    time::{Duration, Instant},
};

use mariod_client::{Client, Connection, Encoding, GridSpec, Keys, Play, Zoom};
use support::Daemon;

const ROUND: Duration = Duration::from_secs(1);

/// Plays one tick, and starts another game when one is over.
type Player = Box<dyn FnMut() + Send>;

fn classic(daemon: &Daemon, options: &str) -> Player {
    let (mut wire, reset, mut reply) = (daemon.classic(), format!("reset {options}\r\n"), String::new());
    Box::new(move || {
        reply = wire.exchange(match &reply {
            seen if seen.starts_with("O false true") => "01001\r\n",
            seen if seen.starts_with('O') => "01011\r\n",
            _ => &reset,
        })
    })
}

fn native(daemon: &Daemon, options: &str, encoding: Encoding) -> Player {
    let mut client = Client::from(Connection::open(daemon.address, encoding).unwrap());
    let grids = vec![GridSpec::Merged(Zoom::Medium, Zoom::Fine)];
    let (game, mut keys) = (Play { options: options.into(), grids, ..Play::default() }, None);
    Box::new(move || {
        let turn = match keys {
            Some(keys) => client.act(keys).unwrap(),
            None => client.start(game.clone()).unwrap().unwrap().1,
        };
        let jumps = turn.observation.jump_ready || !turn.observation.grounded;
        keys = turn
            .result
            .is_none()
            .then(|| Keys::RIGHT | Keys::SPEED | if jumps { Keys::JUMP } else { Keys::NONE });
    })
}

/// Each player has a thread.
fn round_trips_a_second(players: Vec<Player>) -> f64 {
    let ready = &Barrier::new(players.len());
    let play = |mut player: Player| {
        player();
        ready.wait();
        let start = Instant::now();
        let trips = std::iter::repeat_with(player).take_while(|()| start.elapsed() < ROUND).count();
        (start, trips)
    };
    let played: Vec<_> = thread::scope(|scope| {
        let threads: Vec<_> = players.into_iter().map(|player| scope.spawn(move || play(player))).collect();
        threads.into_iter().map(|thread| thread.join().unwrap()).collect()
    });
    let seconds = played.iter().map(|(start, _)| start).min().unwrap().elapsed().as_secs_f64();
    played.iter().map(|(_, trips)| trips).sum::<usize>() as f64 / seconds
}

fn main() {
    rlimit::increase_nofile_limit(2000).unwrap();
    let store = tempfile::NamedTempFile::new().unwrap();
    let daemon = Daemon::start(&format!("--budget 10s --store {}", store.path().display()));
    let levels = [(50, 0), (320, 0), (320, 50), (20_000, 0), (20_000, 50)].map(|level| (1, level));
    println!("clients  length  difficulty   classic   bincode      JSON");
    for (clients, (length, difficulty)) in
        levels.into_iter().chain([10, 100, 1000].map(|count| (count, (320, 10))))
    {
        let options = format!("-ls 77 -ll {length} -ld {difficulty} -i on");
        let rate =
            |player: &dyn Fn() -> Player| round_trips_a_second((0..clients).map(|_| player()).collect());
        let classic = rate(&|| classic(&daemon, &options));
        let [bincode, json] =
            [Encoding::Bincode, Encoding::Json].map(|encoding| rate(&|| native(&daemon, &options, encoding)));
        println!("{clients:>7}  {length:>6}  {difficulty:>10}  {classic:>8.0}  {bincode:>8.0}  {json:>8.0}");
    }
}
