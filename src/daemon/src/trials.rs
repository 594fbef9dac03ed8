//! Practice games that are submitted whole.

use mariod_engine::{GridSpec, Keys};
use mariod_protocol::{
    GridShape, MAX_TRIAL_TICKS, MAX_TRIALS, MAX_TRIALS_WEIGHT, Observation, Outcome, Refusal, Sequence,
    Trial, Trials,
};
use rayon::prelude::*;

use crate::{
    Assignment,
    limits::{at_most, check_grids, check_repeat, forbidden, shows_raw_tiles},
    referee::Referee,
};

pub(crate) fn check_practice_grids(grids: &[GridSpec]) -> Result<(), Refusal> {
    if shows_raw_tiles(grids) {
        return Err(forbidden("practice allows only zooms 0, 1 and 2"));
    }
    check_grids(grids)
}

pub(crate) fn check(trials: &Trials, grid: GridShape) -> Result<(), Refusal> {
    check_practice_grids(trials.observations.as_deref().unwrap_or_default())?;
    check_repeat(trials.repeat)?;
    at_most(trials.sequences.len(), MAX_TRIALS, "games in one message")?;
    let weight = trials.sequences.iter().map(|sequence| trials.weight(sequence, grid)).sum();
    at_most(weight, MAX_TRIALS_WEIGHT, "bytes of paths and observations")
}

pub(crate) fn play(game: &Assignment, trials: &Trials) -> (Vec<Trial>, Vec<Vec<Keys>>) {
    // An open daemon keeps no keys, which on a level without a time limit would come to a gigabyte.
    let play = |sequence| match play_trial(game, trials, sequence) {
        (trial, _) if !game.contest => (trial, Vec::new()),
        played => played,
    };
    trials.sequences.par_iter().map(play).unzip()
}

/// Plays `sequence` as `trials` says, and also returns the keys that were applied.
pub fn play_trial(game: &Assignment, trials: &Trials, sequence: &Sequence) -> (Trial, Vec<Keys>) {
    let mut referee = Referee::new(game.for_practice());
    let goes_on = |referee: &Referee| !referee.is_over() && referee.world.ticks < MAX_TRIAL_TICKS;
    let (mut path, mut observations) = (Vec::new(), Vec::new());
    let mut ticks = sequence.ticks(trials.repeat);
    loop {
        let world = &referee.world;
        if world.ticks > trials.skip {
            if trials.path {
                path.push([world.mario.x, world.mario.y]);
            }
            if let Some(grids) = &trials.observations {
                observations.push(Observation::of(world, &referee.level, grids));
            }
        }
        match ticks.next() {
            Some(keys) if goes_on(&referee) => referee.press(keys),
            _ => break,
        }
    }
    while goes_on(&referee) {
        referee.press(Keys::NONE);
    }
    referee.give_up(Outcome::OutOfTime);
    (Trial { result: referee.result(), path, observations }, referee.recording.keys)
}
