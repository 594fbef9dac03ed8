//! The genetic algorithm of Baldominos, Saez, Recio and Calle, "Learning Levels of Mario AI Using Genetic
//! Algorithms" (2015). An individual is the keys of a whole game, and its fitness is that game's score.

mod actions;
mod breeding;
mod settings;

use mariod_client::{Error, Trial, Trials};

pub use actions::Actions;
use breeding::{Breeder, Individual};
pub use settings::{Crossover, Mutation, Settings, Start};

use super::Training;

/// Spends every game that is left. The settings must pass [`Settings::check`].
pub fn learn(training: &mut Training, settings: &Settings) -> Result<(), Error> {
    learn_while(training, settings, || true)
}

pub(super) fn learn_while(
    training: &mut Training,
    settings: &Settings,
    goes_on: impl Fn() -> bool,
) -> Result<(), Error> {
    let (mut breeder, size) = (Breeder::new(settings), usize::from(settings.population));
    let mut newcomers: Vec<_> = (0..size).map(|_| breeder.founder()).collect();
    let mut population = Vec::new();
    while training.games_left() > 0 && goes_on() {
        let trials = training.play(Trials {
            sequences: newcomers.iter().map(|one| one.genes.clone().into()).collect(),
            repeat: settings.granularity,
            path: settings.crossover() == Crossover::SamePlace,
            ..Trials::default()
        })?;
        newcomers.iter_mut().zip(&trials).for_each(|(one, trial)| take_result(one, trial, settings));
        // Among equals the newcomer comes first, so that the elite can drift.
        population.splice(..0, newcomers);
        population.sort_by(|a, b| b.score.total_cmp(&a.score));

        let elite = usize::from(settings.elite());
        newcomers =
            std::iter::repeat_with(|| breeder.children(&population)).flatten().take(size - elite).collect();
        // Games are repeatable, so the elite need not spend any.
        population.truncate(elite);
        population.iter_mut().for_each(|one| one.stagnation += 1);
    }
    Ok(())
}

fn take_result(one: &mut Individual, trial: &Trial, settings: &Settings) {
    let granularity = usize::from(settings.granularity);
    one.stagnation = if trial.result.score > one.score { 0 } else { one.stagnation + 1 };
    one.score = trial.result.score;
    one.genes_played = (trial.result.ticks as usize - 1).div_ceil(granularity).min(one.genes.len());
    one.places = trial.path.iter().step_by(granularity).take(one.genes_played).copied().collect();
}
