//! Trying keys without playing them, and telling of the paths that were weighed.

use serde::{Deserialize, Serialize};

use crate::{Ending, Keys, Sequence, Size};

pub const MAX_LOOK_AHEAD_SEQUENCES: usize = 10_000;
/// In all the sequences of one request.
pub const MAX_LOOK_AHEAD_TICKS: usize = 100_000;
/// Points beyond these are dropped; the answer still counts.
pub const MAX_POINTS_IN_ANSWER: usize = 2048;
pub const MAX_POINTS_IN_GAME: usize = 256 << 10;

/// Positions of Mario as `[x, y]`, in the level's pixels.
pub type Path = Vec<[f32; 2]>;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct LookAhead {
    pub sequences: Vec<Sequence>,
    /// The ticks for which each entry is held.
    pub repeat: u16,
}

impl Default for LookAhead {
    fn default() -> Self {
        Self { sequences: Vec::new(), repeat: 1 }
    }
}

/// Where a sequence ends, in a world that holds only what is on the screen now.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Forecast {
    pub ending: Ending,
    /// Fewer than the sequence has, unless it ends running.
    pub ticks: u32,
    pub x: f32,
    pub y: f32,
    pub vx: f32,
    pub vy: f32,
    pub size: Size,
    pub grounded: bool,
    pub jump_ready: bool,
    /// Gained on the way.
    pub coins: u32,
    pub kills: u32,
}

/// An answer, with the paths that the agent considered for it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Explained {
    pub keys: Keys,
    pub paths: Vec<Path>,
}

/// Keeps the first `most` points of `paths`, and no empty path. Returns how many points that is.
pub fn trim_paths(paths: &mut Vec<Path>, most: usize) -> usize {
    let mut kept = 0;
    paths.retain_mut(|path| {
        path.truncate(most - kept);
        path.shrink_to_fit();
        kept += path.len();
        !path.is_empty()
    });
    paths.shrink_to_fit();
    kept
}
