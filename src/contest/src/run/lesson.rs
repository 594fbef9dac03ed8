//! One learner's practice on one level.

use std::time::Duration;

use mariod_engine::Keys;
use mariod_protocol::{ErrorCode, GameResult, Refusal};
use tokio::time::Instant;

use crate::{Practice, Quota};

pub(super) struct Learning {
    quota: Quota,
    pub ends: Instant,
    /// Its `games` are those that have been granted.
    pub practice: Practice,
    finished: u32,
    pub best: Option<(Vec<Keys>, GameResult)>,
}

impl Learning {
    pub fn begin(quota: Quota) -> Self {
        let ends = Instant::now() + Duration::from_secs(quota.seconds.into());
        Self { quota, ends, practice: Practice::default(), finished: 0, best: None }
    }

    pub fn games_left(&self) -> u32 {
        self.quota.games - self.practice.games
    }

    /// All of `games`, or none.
    pub fn grant(&mut self, games: u32) -> Result<(), Refusal> {
        if games > self.games_left() {
            return Err(Refusal::quota_spent(games as usize, self.games_left()));
        }
        if Instant::now() > self.ends {
            let reason = format!("the {} s for learning this level are over", self.quota.seconds);
            return Err(Refusal::new(ErrorCode::QuotaSpent, reason));
        }
        self.practice.games += games;
        Ok(())
    }

    /// Returns the progress to report, after each tenth of the quota.
    pub fn note(&mut self, result: &GameResult, keys: Vec<Keys>) -> Option<String> {
        self.finished += 1;
        if self.best.as_ref().is_none_or(|(_, best)| result.score > best.score) {
            self.practice.curve.push((self.finished, result.score));
            self.best = Some((keys, result.clone()));
        }
        let (_, best) =
            self.best.as_ref().filter(|_| self.finished.is_multiple_of(self.quota.games.div_ceil(10)))?;
        Some(format!("{} of {} practice games, best score {}", self.finished, self.quota.games, best.score))
    }
}
