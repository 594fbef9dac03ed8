//! Verdicts under load: `cargo bench --bench load` (Linux, three minutes).
//!
//! A thousand timed clients answer after 20 ms each. Then timed clients answer on either side of the budget, beside
//! clients that saturate the daemon with batches. Each brackets its real answer time, from when its own socket got the
//! observation to before and after its `send`. A verdict is wrong if it contradicts that bracket.

#[allow(dead_code)]
#[path = "../support.rs"]
mod support;

use std::{
    io::{self, IoSliceMut},
    net::SocketAddr,
    os::fd::AsRawFd,
    sync::atomic::{AtomicBool, Ordering::Relaxed},
    thread,
    time::{Duration, Instant, SystemTime},
};

use mariod_client::{
    Batch, Client, ClientMessage, Decoder, Encoding, GridSpec, Keys, MAX_SERVER_MESSAGE, Play, Sequence,
    ServerMessage, Zoom, hello,
};
use nix::sys::socket::{self, ControlMessageOwned, MsgFlags, sockopt::ReceiveTimestampns};
use support::Daemon;
use tokio::{
    io::{AsyncReadExt, AsyncWriteExt, Interest},
    net::TcpStream,
    task::JoinSet,
};

const BUDGET: Duration = Duration::from_millis(42);
/// For an observation to cross the loopback device.
const TRANSIT: Duration = Duration::from_micros(100);
const GRID: GridSpec = GridSpec::Merged(Zoom::Medium, Zoom::Fine);
const BATCH_GAMES: usize = 4096;

#[derive(Debug, Default)]
struct Count {
    in_time: usize,
    late: usize,
    wrong: usize,
    /// Ruled late, with a bracket that spans the budget.
    late_and_unbracketed: usize,
}

struct Player {
    stream: TcpStream,
    decoder: Decoder,
    inbox: Vec<u8>,
    /// When the last bytes reached the socket.
    arrived: SystemTime,
}

impl Player {
    async fn connect(address: SocketAddr) -> Self {
        let mut stream = TcpStream::connect(address).await.unwrap();
        stream.set_nodelay(true).unwrap();
        socket::setsockopt(&stream, ReceiveTimestampns, &true).unwrap();
        stream.write_all(hello::line(Encoding::Bincode, "").as_bytes()).await.unwrap();
        stream.read_exact(&mut vec![0; hello::GREETING.len() + hello::ACCEPTED.len()]).await.unwrap();
        Self {
            stream,
            decoder: Decoder::new(Encoding::Bincode, MAX_SERVER_MESSAGE),
            inbox: Vec::new(),
            arrived: SystemTime::now(),
        }
    }

    /// Returns how long after the last arrival it began to send, and had sent.
    async fn send(&mut self, message: ClientMessage) -> (Duration, Duration) {
        let mut bytes = Vec::new();
        Encoding::Bincode.encode(&message, &mut bytes);
        let began = self.arrived.elapsed().unwrap();
        self.stream.write_all(&bytes).await.unwrap();
        (began, self.arrived.elapsed().unwrap())
    }

    async fn receive(&mut self) {
        let read = || {
            let (mut bytes, mut control) = ([0; 4096], nix::cmsg_space!(nix::sys::time::TimeSpec));
            let mut buffers = [IoSliceMut::new(&mut bytes)];
            let message = socket::recvmsg::<()>(
                self.stream.as_raw_fd(),
                &mut buffers,
                Some(&mut control),
                MsgFlags::empty(),
            )?;
            let (length, Some(ControlMessageOwned::ScmTimestampns(stamp))) =
                (message.bytes, message.cmsgs()?.next())
            else {
                panic!("the daemon has closed the connection")
            };
            self.inbox.extend(&bytes[..length]);
            io::Result::Ok(SystemTime::UNIX_EPOCH + Duration::from(stamp))
        };
        self.arrived = self.stream.async_io(Interest::READABLE, read).await.unwrap();
    }

    /// The game's missed ticks, and whether it is over.
    async fn observe(&mut self) -> (u32, bool) {
        loop {
            let mut unread = &self.inbox[..];
            let message = self.decoder.decode(&mut unread).unwrap();
            self.inbox.drain(..self.inbox.len() - unread.len());
            match message {
                Some(ServerMessage::Observation(seen)) => return (seen.missed_ticks, false),
                Some(ServerMessage::GameOver { result, .. }) => return (result.missed_ticks, true),
                Some(start) => assert!(matches!(start, ServerMessage::Start(_)), "{start:?}"),
                None => self.receive().await,
            }
        }
    }

    async fn play(mut self, seed: usize, delay: Duration, end: Instant) -> Count {
        let mut count = Count::default();
        while Instant::now() < end {
            let game = Play { options: format!("-ld 3 -ls {seed}"), grids: vec![GRID], ..Play::default() };
            self.send(ClientMessage::Play(game)).await;
            let (mut missed, mut is_over) = self.observe().await;
            while !is_over && Instant::now() < end {
                tokio::time::sleep(delay.saturating_sub(self.arrived.elapsed().unwrap())).await;
                let keys = if count.in_time % 8 == 0 { Keys::RIGHT } else { Keys::RIGHT | Keys::JUMP };
                let ((least, sent), missed_before) = (self.send(ClientMessage::Act(keys)).await, missed);
                (missed, is_over) = self.observe().await;
                let most = sent + TRANSIT;
                let is_late = missed > missed_before;
                *if is_late { &mut count.late } else { &mut count.in_time } += 1;
                count.wrong += usize::from(if is_late { most <= BUDGET } else { least > BUDGET });
                count.late_and_unbracketed += usize::from(is_late && least <= BUDGET && most > BUDGET);
            }
        }
        count
    }
}

#[tokio::main(flavor = "current_thread")]
async fn play(address: SocketAddr, clients: usize, delay_ms: u64, seconds: u64) -> Count {
    let mut players = Vec::new();
    for _ in 0..clients {
        players.push(Player::connect(address).await);
    }
    let (delay, end) = (Duration::from_millis(delay_ms), Instant::now() + Duration::from_secs(seconds));
    let games: JoinSet<_> = (0..).zip(players).map(|(seed, player)| player.play(seed, delay, end)).collect();
    games.join_all().await.into_iter().fold(Count::default(), |all, one| Count {
        in_time: all.in_time + one.in_time,
        late: all.late + one.late,
        wrong: all.wrong + one.wrong,
        late_and_unbracketed: all.late_and_unbracketed + one.late_and_unbracketed,
    })
}

/// Returns the steps of all its games.
fn saturate(address: SocketAddr, is_done: &AtomicBool) -> usize {
    let mut client = Client::connect(address).unwrap();
    let batch = Batch { games: BATCH_GAMES as u32, repeat: 64, grids: vec![GRID], ..Batch::default() };
    client.start_batch(batch).unwrap();
    let step = || client.step(Sequence(vec![Keys::RIGHT; BATCH_GAMES])).unwrap();
    std::iter::repeat_with(step).take_while(|_| !is_done.load(Relaxed)).count() * BATCH_GAMES
}

fn main() {
    rlimit::increase_nofile_limit(2000).unwrap();
    let store = tempfile::NamedTempFile::new().unwrap();
    let daemon = Daemon::start(&format!("--first-budget 1ms --store {}", store.path().display()));
    println!("1,000 clients, after 20 ms: {:?}", play(daemon.address, 1000, 20, 120));
    println!("peak memory: {} MB", daemon.megabytes("VmHWM"));

    let (address, is_done) = (daemon.address, AtomicBool::new(false));
    thread::scope(|scope| {
        let batches = [(); 2].map(|()| scope.spawn(|| saturate(address, &is_done)));
        for delay in [35, 47] {
            println!("beside batches, after {delay} ms: {:?}", play(address, 10, delay, 15));
        }
        is_done.store(true, Relaxed);
        println!(
            "steps of the batches: {}",
            batches.map(|batch| batch.join().unwrap()).iter().sum::<usize>()
        );
    });
}
