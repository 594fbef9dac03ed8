//! The Learning track: a quota of practice games on a level, and then one that counts.

use serde::{Deserialize, Serialize};

use crate::{Edition, GameResult, GridShape, GridSpec, Observation, Path, Sequence};

pub const MAX_TRIALS: usize = 10_000;
/// A submitted game that is still running after this many ticks is out of time. Only a level without a time
/// limit, or with one of hours, gets there.
pub const MAX_TRIAL_TICKS: u32 = 100_000;
/// The most that the trials of one message may [weigh](Trials::weight).
pub const MAX_TRIALS_WEIGHT: usize = 32 << 20;

/// The level that is to be learnt, without giving it away.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Lesson {
    /// Its place in the contest, from 0.
    pub level: u32,
    pub edition: Edition,
    pub grid: GridShape,
    pub games_left: u32,
    /// `None` if learning has no time limit.
    pub time_left_ms: Option<u64>,
}

/// Practice games that are submitted whole. When its keys run out, a game is played to its end with none held.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Trials {
    pub sequences: Vec<Sequence>,
    /// The ticks for which each entry is held.
    pub repeat: u16,
    /// Whether to report Mario's path.
    pub path: bool,
    /// The grids of the observations to report, or `None` for no observations.
    pub observations: Option<Vec<GridSpec>>,
    /// The ticks of keys that are played before the path and the observations begin.
    pub skip: u32,
}

impl Default for Trials {
    fn default() -> Self {
        Self { sequences: Vec::new(), repeat: 1, path: false, observations: None, skip: 0 }
    }
}

impl Trials {
    /// About the most bytes that the path and the observations of `sequence` can take.
    pub fn weight(&self, sequence: &Sequence, grid: GridShape) -> usize {
        let cells = usize::from(grid.rows) * usize::from(grid.columns);
        let observation = self.observations.as_ref().map_or(0, |grids| 512 + grids.len() * cells);
        let ticks = (sequence.0.len() * usize::from(self.repeat)).min(MAX_TRIAL_TICKS as usize);
        (ticks + 1).saturating_sub(self.skip as usize) * (observation + 8 * usize::from(self.path))
    }
}

/// How a submitted game went. Entry `i` of the path and of the observations is the state after `skip + i` ticks
/// of keys. Both stop where the game or the keys do.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Trial {
    pub result: GameResult,
    pub path: Path,
    pub observations: Vec<Observation>,
}
