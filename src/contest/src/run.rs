//! Playing every level with every entrant.

use std::{
    collections::HashSet,
    io,
    net::SocketAddr,
    sync::{
        Arc,
        atomic::{AtomicUsize, Ordering::Relaxed},
    },
    time::Duration,
};

use mariod_daemon::{Assignment, Limits, Noise};
use mariod_protocol::{Clock, Edition, GameResult, Outcome};
use tokio::{
    sync::mpsc::{self, UnboundedReceiver, UnboundedSender},
    task::JoinSet,
    time::Instant,
};

use crate::{
    Entrant,
    entrant::Process,
    seat::{Event, Seat, SeatHost},
    suite::Suite,
};

/// How long a process that has played its last game may take to hear the result and exit.
const PARTING: Duration = Duration::from_millis(250);

pub struct Contest {
    pub suite: Suite,
    pub entrants: Vec<Entrant>,
    /// `None` for untimed games.
    pub clock: Option<Clock>,
    /// The probability that an action is replaced by random keys.
    pub noise: f64,
    /// Games played at once.
    pub jobs: usize,
    /// Where each process gets its own listener. A fixed port allows only one job.
    pub listen: SocketAddr,
    pub limits: Limits,
}

/// One scored game. The indices are into the contest's entrants and its suite's levels.
#[derive(Clone, Debug)]
pub struct GameRecord {
    pub entrant: usize,
    pub level: usize,
    pub result: GameResult,
}

impl Contest {
    /// Plays the contest, passing on each game as it ends. Dropping the future kills the entrants.
    pub async fn run(
        self: &Arc<Self>,
        mut on_game: impl FnMut(GameRecord) -> io::Result<()>,
    ) -> io::Result<()> {
        let progress = Arc::new(Progress {
            contest: self.clone(),
            editions: self.suite.levels.iter().map(|level| level.edition).collect(),
            dealt: self.entrants.iter().map(|_| 0.into()).collect(),
        });
        let (records, mut finished) = mpsc::unbounded_channel();
        let mut jobs: JoinSet<_> = (0..self.jobs)
            .map(|_| Job { progress: progress.clone(), records: records.clone() }.run())
            .collect();
        drop(records);
        loop {
            tokio::select! {
                Some(record) = finished.recv() => on_game(record)?,
                Some(ended) = jobs.join_next() => ended??,
                else => return Ok(()),
            }
        }
    }

    /// Every entrant gets the same noise on the same level.
    pub(crate) fn assignment(&self, level: usize, warms_up: bool) -> Assignment {
        let noise = (self.noise > 0.0).then(|| Noise::new(self.noise, level as u64));
        Assignment {
            clock: self.clock,
            warms_up,
            noise,
            contest: true,
            allows_look_ahead: false,
            ..Assignment::new(Arc::new(self.suite.levels[level].build()))
        }
    }
}

/// Which games have been dealt.
pub(crate) struct Progress {
    pub contest: Arc<Contest>,
    pub editions: HashSet<Edition>,
    /// Per entrant.
    dealt: Vec<AtomicUsize>,
}

impl Progress {
    pub fn take_level(&self, entrant: usize) -> Option<usize> {
        Some(self.dealt[entrant].fetch_add(1, Relaxed))
            .filter(|&level| level < self.contest.suite.levels.len())
    }

    fn has_levels_left(&self, entrant: usize) -> bool {
        self.dealt[entrant].load(Relaxed) < self.contest.suite.levels.len()
    }
}

/// Runs one process at a time.
struct Job {
    progress: Arc<Progress>,
    records: UnboundedSender<GameRecord>,
}

/// What a process did before it ended.
#[derive(Default)]
struct Stint {
    last_outcome: Option<Outcome>,
    has_misbehaved: bool,
}

impl Job {
    async fn run(self) -> io::Result<()> {
        for entrant in 0..self.progress.contest.entrants.len() {
            let mut may_warm_up = true;
            while self.progress.has_levels_left(entrant) {
                let stint = self.run_process(entrant, may_warm_up).await?;
                // Exiting between games must not buy another long first answer; a lost game pays for one.
                may_warm_up =
                    !matches!(stint.last_outcome, Some(Outcome::Won | Outcome::Died | Outcome::OutOfTime));
                if stint.last_outcome.is_none()
                    && let Some(level) = self.progress.take_level(entrant)
                {
                    let outcome = if stint.has_misbehaved { Outcome::BadMessage } else { Outcome::Crashed };
                    let result = mariod_daemon::result_of(
                        self.progress.contest.assignment(level, false),
                        &[],
                        Some(outcome),
                    )
                    .expect("a forfeit ends a game");
                    let _ = self.records.send(GameRecord { entrant, level, result });
                }
            }
        }
        Ok(())
    }

    async fn run_process(&self, entrant: usize, may_warm_up: bool) -> io::Result<Stint> {
        let contest = &self.progress.contest;
        let context =
            |what: String| move |error: io::Error| io::Error::new(error.kind(), format!("{what}: {error}"));
        let listener = mariod_daemon::bind(contest.listen)
            .map_err(context(format!("cannot listen on {}", contest.listen)))?;
        let program = &contest.entrants[entrant];
        let process = program
            .spawn(listener.local_addr()?)
            .map_err(context(format!("cannot start {}", program.name)))?;

        let (events, mut inbox) = mpsc::unbounded_channel();
        let progress = self.progress.clone();
        let seat = Arc::new(Seat {
            progress,
            entrant,
            events,
            may_warm_up: may_warm_up.into(),
            is_playing: false.into(),
        });
        let mut stint = Stint::default();
        let supervision = self.supervise(entrant, process, &mut inbox, &mut stint);
        mariod_daemon::serve(&listener, contest.limits, |_| SeatHost::new(seat.clone()), supervision).await;
        // Closing the connections has ended any game that began at the last moment.
        while let Ok(event) = inbox.try_recv() {
            self.note(entrant, event, &mut stint);
        }
        Ok(stint)
    }

    /// Returns when the process has exited, has no more games to play, or is not ready in time.
    async fn supervise(
        &self,
        entrant: usize,
        mut process: Process,
        inbox: &mut UnboundedReceiver<Event>,
        stint: &mut Stint,
    ) {
        let contest = &self.progress.contest;
        let (agent, ready_timeout) = (&contest.entrants[entrant].name, contest.limits.ready_timeout);
        let (mut ready_by, mut has_exited) = (Some(Instant::now() + ready_timeout), false);
        loop {
            tokio::select! {
                biased;
                Some(event) = inbox.recv() => {
                    match event {
                        Event::Started if !has_exited => ready_by = None,
                        Event::Over { .. } if has_exited || !self.progress.has_levels_left(entrant) => {
                            ready_by = Some(Instant::now() + PARTING);
                        }
                        Event::Over { .. } => ready_by = Some(Instant::now() + ready_timeout),
                        _ => {}
                    }
                    self.note(entrant, event, stint);
                }
                status = process.child.wait(), if !has_exited => {
                    if let Some(status) = status.ok().filter(|status| !status.success() || stint.last_outcome.is_none()) {
                        tracing::warn!(agent, "its process ended with {status}");
                    }
                    if ready_by.is_some() {
                        return;
                    }
                    // What it sent before it went is still to be played.
                    process.kill();
                    (has_exited, ready_by) = (true, Some(Instant::now() + ready_timeout));
                }
                () = tokio::time::sleep_until(ready_by.unwrap_or_else(Instant::now)), if ready_by.is_some() => {
                    if !has_exited && self.progress.has_levels_left(entrant) {
                        tracing::warn!(agent, "it did not ask for a game within {ready_timeout:?}");
                    }
                    return;
                }
            }
        }
    }

    fn note(&self, entrant: usize, event: Event, stint: &mut Stint) {
        match event {
            Event::Started => {}
            Event::Over { level, result } => {
                stint.last_outcome = Some(result.outcome);
                let _ = self.records.send(GameRecord { entrant, level, result });
            }
            Event::Misbehaved(reason) if !std::mem::replace(&mut stint.has_misbehaved, true) => {
                tracing::warn!(
                    agent = self.progress.contest.entrants[entrant].name,
                    ?reason,
                    "it broke the rules"
                );
            }
            Event::Misbehaved(_) => {}
        }
    }
}
