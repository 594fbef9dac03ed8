//! What the two sides say. The order of variants and fields is the binary format: add only at the end.

use serde::{Deserialize, Serialize};

use crate::{
    Batch, Clock, Edition, Explained, Forecast, GameResult, GridShape, GridSpec, Keys, Lesson, LookAhead,
    Observation, Sequence, Steps, Trial, Trials,
};

/// The most grids that one observation carries.
pub const MAX_GRIDS: usize = 16;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ClientMessage {
    /// Starts a game, giving up any that is running.
    Play(Play),
    /// Answers the last observation.
    Act(Keys),
    /// The same, with the paths that the agent considered.
    ActExplained(Explained),
    /// Tries keys from the current tick. The clock keeps running.
    LookAhead(LookAhead),
    /// Keeps the state of an untimed game in this slot, until another game starts.
    Save(u16),
    /// Returns to the state in this slot. From then on the game is not recorded.
    Restore(u16),
    /// Asks for the screen of this game of a batch, or with 0 of a single untimed game.
    Picture(u32),
    /// Starts many untimed games, giving up any that is running.
    Batch(Batch),
    /// Steps the batch, with one entry for each game.
    Step(Sequence),
    /// Asks which level is to be learnt. It stays the same until `Play` starts its final game. An open
    /// daemon takes the level from the wish.
    Learn(Play),
    /// Starts a practice game that is played tick by tick, with these grids.
    Practice(Vec<GridSpec>),
    /// Plays whole practice games: all of them, or none.
    Submit(Trials),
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
    /// A contest's answer to `Play` or `Learn` when the entrant has played all its games.
    Finished,
    /// The answer to `LookAhead`, in the order of its sequences.
    Forecasts(Vec<Forecast>),
    Saved,
    Picture(Picture),
    /// The answer to `Step`. It also follows the `Start` that answers `Batch`.
    Steps(Steps),
    Lesson(Lesson),
    /// The answer to `Submit`, in the order of its sequences.
    Trials(Vec<Trial>),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Picture {
    pub width: u32,
    pub height: u32,
    /// Red, green and blue of each pixel, row after row from the top.
    #[serde(with = "serde_bytes")]
    pub rgb: Vec<u8>,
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

    pub fn quota_spent(asked: usize, left: u32) -> Self {
        Self::new(ErrorCode::QuotaSpent, format!("too many practice games: {asked} asked for, {left} left"))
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
    /// The message needs a game, a batch or a saved state that is not there.
    NoGame,
    /// The request is past a stated limit. A smaller one may succeed.
    TooLarge,
    /// More practice games than are left, or any after the time for learning.
    QuotaSpent,
}
