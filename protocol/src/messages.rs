//! What the two sides say. The order of variants and fields is the binary format: add only at the end.

use serde::{Deserialize, Serialize};

use crate::{Clock, Edition, GameResult, GridShape, GridSpec, Keys, Observation};

/// The most grids that one observation carries.
pub const MAX_GRIDS: usize = 16;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ClientMessage {
    /// Starts a game, giving up any that is running.
    Play(Play),
    /// Answers the last observation.
    Act(Keys),
}

/// The game that a client wants. A contest chooses the level and the clock itself.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Play {
    /// `None` is whichever a contest plays, and otherwise 2009.
    pub edition: Option<Edition>,
    /// Pairs such as `-ls 7 -ld 4`.
    pub options: String,
    /// The text of a level file, to play instead of a generated level.
    pub level: Option<String>,
    /// The grids that each observation is to carry, in this order.
    pub grids: Vec<GridSpec>,
    pub untimed: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ServerMessage {
    /// The answer to `Play`. The first observation follows at once.
    Start(GameInfo),
    Observation(Observation),
    /// Takes the place of the last observation, and needs no answer.
    GameOver {
        observation: Observation,
        result: Box<GameResult>,
    },
    Error(Refusal),
    /// A contest's answer to `Play` when the entrant has played all its games.
    Finished,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct GameInfo {
    pub edition: Edition,
    pub grid: GridShape,
    /// `None` in an untimed game.
    pub clock: Option<Clock>,
    /// The game is part of a contest, which expects another `Play` after it.
    pub contest: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, thiserror::Error)]
#[error("{message}")]
pub struct Refusal {
    pub code: ErrorCode,
    pub message: String,
}

impl Refusal {
    pub fn new(code: ErrorCode, message: impl ToString) -> Self {
        Self { code, message: message.to_string() }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ErrorCode {
    /// Unreadable or too long. The daemon closes the connection after this error alone.
    BadMessage,
    BadOptions,
    BadLevel,
    /// The operator or the contest does not allow it.
    Forbidden,
    /// An `Act` while no game is running.
    NoGame,
}
