//! Playing practice games to improve the map.

use std::time::Instant;

use mariod_client::{Error, MAX_TRIALS_WEIGHT, Sequence, Trial, Trials};
use mariod_engine::{Keys, Level, cell};

use super::{
    atlas::{self, Atlas},
    record::Record,
    repair::Repairer,
};
use crate::{learning::Training, model::GRIDS};

/// How a practice game compared with what the map had foretold of Mario and his score.
#[derive(Clone, Copy, PartialEq)]
pub enum Verdict {
    AsForetold,
    /// It went astray after this many keys, and the map now knows why.
    Explained(usize),
    /// It went astray after this many keys, with Mario in this cell, and the map is no wiser.
    Unexplained(usize, (i32, i32)),
}

pub struct Study<'a, 'b> {
    pub training: &'a mut Training<'b>,
    pub atlas: Atlas,
    pub deadline: Instant,
    repairer: Repairer,
}

impl<'a, 'b> Study<'a, 'b> {
    /// Spends a game on a first look at the level; `None` if there is none to spend.
    pub fn begin(training: &'a mut Training<'b>, deadline: Instant) -> Result<Option<Self>, Error> {
        let Some(first) = watch(training, &[], 0)? else { return Ok(None) };
        let lesson = training.lesson();
        let mut atlas = Atlas::new(lesson.edition, lesson.grid, &first.observations[0], &first.result);
        atlas.read(&first.observations, &first.result);
        Ok(Some(Self { training, atlas, deadline, repairer: Repairer::default() }))
    }

    pub fn level(&self) -> &Level {
        self.atlas.level()
    }

    pub fn is_over(&self) -> bool {
        self.training.games_left() == 0 || Instant::now() > self.deadline
    }

    /// Plays `keys`, of which the first `known` have been checked before. `None` if practice is over.
    pub fn check(&mut self, keys: &[Keys], known: usize) -> Result<Option<Verdict>, Error> {
        let Some(mut trial) = watch(self.training, keys, known)? else { return Ok(None) };
        // If the game is astray from the start of what was watched, the cause lies before it.
        let first = Record { keys, seen: &trial.observations[..trial.observations.len().min(1)] };
        if known > 0 && (first.seen.is_empty() || !first.fits(self.level())) {
            let Some(whole) = watch(self.training, keys, 0)? else { return Ok(None) };
            trial = whole;
        }
        let record = Record { keys, seen: &trial.observations };
        let surprise = record.goes_astray(self.level());
        let has_ended_early = trial.result.ticks as usize <= keys.len()
            && atlas::play(self.level(), keys).ticks != trial.result.ticks;
        self.atlas.read(&trial.observations, &trial.result);
        self.repairer.repair(&mut self.atlas, &record, self.deadline);

        Ok(Some(match (surprise, record.goes_astray(self.level())) {
            (None, None) if has_ended_early => Verdict::Explained(trial.result.ticks as usize - 1),
            (None, None) => Verdict::AsForetold,
            (before, Some(seen)) if before.is_none_or(|before| seen.tick <= before.tick) => {
                Verdict::Unexplained(seen.tick as usize - 1, (cell(seen.x), cell(seen.y)))
            }
            (before, _) => Verdict::Explained(before.map_or(0, |seen| seen.tick as usize - 1)),
        }))
    }
}

/// Plays a game, with observations from `skip` keys on, or of as much of its end as a reply holds.
fn watch(training: &mut Training, keys: &[Keys], skip: usize) -> Result<Option<Trial>, Error> {
    let trials = Trials { observations: Some(GRIDS.to_vec()), ..Trials::default() };
    let most_ticks = MAX_TRIALS_WEIGHT / trials.weight(&Sequence::default(), training.lesson().grid);
    let skip = skip.max((keys.len() + 1).saturating_sub(most_ticks)) as u32;
    Ok(training.play(Trials { sequences: vec![keys.to_vec().into()], skip, ..trials })?.pop())
}
