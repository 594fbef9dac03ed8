//! Who decides what is played.

use std::{net::SocketAddr, sync::Arc};

use mariod_engine::{Level, Options, level::text};
use mariod_protocol::{Clock, Edition, ErrorCode, GameResult, Play, Refusal};

use crate::{Noise, Recording};

const LARGE_LEVEL_CELLS: i32 = 30_000;

/// A game that a host has given a client.
pub struct Assignment {
    pub level: Arc<Level>,
    /// `None` for an untimed game.
    pub clock: Option<Clock>,
    /// Whether the first answer gets the clock's longer budget.
    pub warms_up: bool,
    pub noise: Option<Noise>,
    pub contest: bool,
    /// The game ends as out of time after this many ticks in which Mario gets no further.
    pub stall_limit: Option<u32>,
    pub allows_look_ahead: bool,
}

impl Assignment {
    /// An untimed game outside any contest.
    pub fn new(level: Arc<Level>) -> Self {
        Self {
            level,
            clock: None,
            warms_up: false,
            noise: None,
            contest: false,
            stall_limit: None,
            allows_look_ahead: true,
        }
    }
}

/// Takes each finished game of an open daemon. It must not block.
pub type GameSink = Arc<dyn Fn(SocketAddr, Play, &GameResult, Recording) + Send + Sync>;

/// The other side of one connection's games.
pub trait Host: Send + 'static {
    /// Called once, with the token of a native hello or the whole first line of a classic client. The error is
    /// the reason to turn the client away.
    fn admit(&mut self, _credential: &str) -> Result<(), String> {
        Ok(())
    }

    /// The game to play when the client asks for `wish`; `None` if there are no more.
    fn next_game(&mut self, wish: &Play) -> Result<Option<Assignment>, Refusal>;

    /// Called once for each assignment, as soon as its game is decided.
    fn game_over(&mut self, result: &GameResult, recording: Recording);

    /// The connection has ended because the client broke the protocol.
    fn bad_message(&mut self, _reason: &str) {}
}

/// Lets a client play what it likes.
pub struct OpenHost {
    peer: SocketAddr,
    clock: Option<Clock>,
    allows_untimed: bool,
    has_played: bool,
    sink: Option<GameSink>,
    wish: Play,
}

impl OpenHost {
    pub fn new(peer: SocketAddr, clock: Option<Clock>, allows_untimed: bool, sink: Option<GameSink>) -> Self {
        Self { peer, clock, allows_untimed, has_played: false, sink, wish: Play::default() }
    }
}

impl Host for OpenHost {
    fn next_game(&mut self, wish: &Play) -> Result<Option<Assignment>, Refusal> {
        if wish.untimed && self.clock.is_some() && !self.allows_untimed {
            return Err(Refusal::new(
                ErrorCode::Forbidden,
                "the operator of this daemon allows only timed games",
            ));
        }
        let level =
            build_level(wish.edition.unwrap_or(Edition::Y2009), &wish.options, wish.level.as_deref())?;
        self.wish.clone_from(wish);
        Ok(Some(Assignment {
            clock: self.clock.filter(|_| !wish.untimed),
            warms_up: !std::mem::replace(&mut self.has_played, true),
            ..Assignment::new(Arc::new(level))
        }))
    }

    fn game_over(&mut self, result: &GameResult, recording: Recording) {
        let GameResult { outcome, score, ticks, missed_ticks, .. } = result;
        tracing::info!(peer = %self.peer, %outcome, score, ticks, missed_ticks, "game over");
        if let Some(sink) = &self.sink {
            sink(self.peer, std::mem::take(&mut self.wish), result, recording);
        }
    }
}

/// The level that `options` generate, or else the one in `file_text` played by them.
pub fn build_level(edition: Edition, options: &str, file_text: Option<&str>) -> Result<Level, Refusal> {
    let options =
        Options::parse(edition, options).map_err(|error| Refusal::new(ErrorCode::BadOptions, error))?;
    let build = || match file_text {
        None => Ok(Level::generate(&options)),
        Some(file_text) => {
            text::read(file_text, &options).map_err(|error| Refusal::new(ErrorCode::BadLevel, error))
        }
    };
    // The largest levels take a tenth of a second, which other games should not have to wait out.
    let is_large = file_text.is_some() || options.cells() > LARGE_LEVEL_CELLS;
    if is_large { tokio::task::block_in_place(build) } else { build() }
}
