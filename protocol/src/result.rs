use std::{fmt, time::Duration};

use serde::{Deserialize, Serialize};

use crate::Tally;

/// The time rules of a game. Times are in microseconds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Clock {
    pub budget_us: u32,
    /// The budget of an agent's very first answer, for runtimes that warm up.
    pub first_budget_us: u32,
    pub late: Late,
    /// Under `Forfeit`, the missed ticks of a game that are played as under `Hold`.
    pub allowed_misses: u32,
}

/// What lateness costs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Late {
    /// Each budget that passes unanswered is a tick played with the keys last held.
    Hold,
    /// The game is lost at the deadline.
    Forfeit,
    /// The game waits, and is lost if its mean answer time is above the budget.
    Mean,
}

/// Why a game ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Outcome {
    Won,
    Died,
    OutOfTime,
    Late,
    /// The agent's connection ended, or never began.
    Crashed,
    /// The agent sent something other than an answer.
    BadMessage,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct AnswerTimes {
    pub count: u32,
    pub mean_us: f64,
    pub max_us: u32,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct GameResult {
    pub outcome: Outcome,
    /// The distance in 2009, the weighted score in 2011.
    pub score: f64,
    pub tally: Tally,
    pub ticks: u32,
    /// `None` for an untimed game.
    pub clock: Option<Clock>,
    pub missed_ticks: u32,
    /// Answers whose time could not be established exactly, and that got the benefit of the doubt.
    pub doubtful_ticks: u32,
    pub answer_times: AnswerTimes,
}

impl Clock {
    /// The benchmark's 42 ms, with a second for the first answer.
    pub const fn standard(late: Late) -> Self {
        Self { budget_us: 42_000, first_budget_us: 1_000_000, late, allowed_misses: 0 }
    }
}

impl fmt::Display for Clock {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:?} an answer, ", Duration::from_micros(self.budget_us.into()))?;
        match (self.late, self.allowed_misses) {
            (Late::Hold, _) => f.write_str("keys held while late"),
            (Late::Forfeit, 0) => f.write_str("forfeit if late"),
            (Late::Forfeit, misses) => write!(f, "forfeit after {misses} missed ticks"),
            (Late::Mean, _) => f.write_str("on average"),
        }
    }
}

impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Won => "won",
            Self::Died => "died",
            Self::OutOfTime => "out of time",
            Self::Late => "late",
            Self::Crashed => "crashed",
            Self::BadMessage => "bad message",
        })
    }
}
