//! The host that one entrant's process meets: it deals the contest's levels, whatever the process asks for.

use std::sync::{
    Arc,
    atomic::{AtomicBool, Ordering::Relaxed},
};

use mariod_daemon::{Assignment, Host};
use mariod_protocol::{ErrorCode, GameResult, GridSpec, Play, Refusal, Zoom};
use tokio::sync::mpsc::UnboundedSender;

use crate::run::Progress;

pub(crate) enum Event {
    Started,
    Over {
        level: usize,
        result: GameResult,
    },
    /// The process has broken the protocol or asked for what it may not have.
    Misbehaved(String),
}

/// What all connections of one process share.
pub(crate) struct Seat {
    pub progress: Arc<Progress>,
    pub entrant: usize,
    pub events: UnboundedSender<Event>,
    pub may_warm_up: AtomicBool,
    pub is_playing: AtomicBool,
}

pub(crate) struct SeatHost {
    seat: Arc<Seat>,
    level: usize,
}

impl SeatHost {
    pub fn new(seat: Arc<Seat>) -> Self {
        Self { seat, level: 0 }
    }

    fn tell(&self, event: Event) {
        // Nobody listens once the contest has been interrupted.
        let _ = self.seat.events.send(event);
    }

    fn objection(&self, wish: &Play) -> Option<String> {
        let is_raw = |grid: &GridSpec| {
            use {GridSpec::*, Zoom::Raw};
            matches!(grid, Scene(Raw) | Enemies(Raw) | Merged(Raw, _) | Merged(_, Raw))
        };
        if wish.grids.iter().any(is_raw) {
            return Some("a contest allows only zooms 0, 1 and 2".into());
        }
        let other = self
            .seat
            .progress
            .editions
            .iter()
            .find(|&&edition| wish.edition.is_some_and(|wished| wished != edition))?;
        Some(format!("this contest has levels of the {other} edition, which the agent does not play"))
    }
}

impl Host for SeatHost {
    fn next_game(&mut self, wish: &Play) -> Result<Option<Assignment>, Refusal> {
        let is_busy = || {
            self.seat.is_playing.swap(true, Relaxed).then(|| "an entrant plays one game at a time".to_owned())
        };
        if let Some(objection) = self.objection(wish).or_else(is_busy) {
            self.tell(Event::Misbehaved(objection.clone()));
            return Err(Refusal::new(ErrorCode::Forbidden, objection));
        }
        let Some(level) = self.seat.progress.take_level(self.seat.entrant) else {
            self.seat.is_playing.store(false, Relaxed);
            return Ok(None);
        };
        self.level = level;
        self.tell(Event::Started);
        Ok(Some(self.seat.progress.contest.assignment(level, self.seat.may_warm_up.swap(false, Relaxed))))
    }

    fn game_over(&mut self, result: &GameResult, _: mariod_daemon::Recording) {
        self.tell(Event::Over { level: self.level, result: result.clone() });
        self.seat.is_playing.store(false, Relaxed);
    }

    fn bad_message(&mut self, reason: &str) {
        self.tell(Event::Misbehaved(reason.to_owned()));
    }
}
