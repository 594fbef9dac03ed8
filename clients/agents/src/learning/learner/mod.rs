//! A learner that maps its level, plans for score on the map, and checks the plan in practice.

mod atlas;
mod beam;
mod planner;
mod record;
mod repair;
mod scout;
mod sieve;
mod study;
mod suspects;
mod worth;

use std::time::{Duration, Instant};

use clap::value_parser;
use mariod_client::{Edition, Error};
use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;

use super::{Training, ga};
use planner::Planner;
use scout::Scout;
use study::Study;

/// Narrow plans come first, since they find the map's last faults cheaply. Each is this share of the widest.
const NARROWINGS: [usize; 3] = [128, 16, 1];
const LEAST_WIDTH: usize = 24;
/// The share of the time left that a plan is expected to take, at most.
const TIME_SHARE: f64 = 0.6;

#[derive(Clone, Debug, PartialEq, clap::Args)]
#[group(skip)]
pub struct Settings {
    /// The lines of play that its last plan keeps at each step; time and memory grow in proportion
    #[arg(long, default_value_t = Self::DEFAULT.width, value_parser = value_parser!(u32).range(1..=100_000), value_name = "N")]
    pub width: u32,
    /// The most time to spend on a level; it narrows a plan that would not fit
    #[arg(long, default_value_t = Self::DEFAULT.seconds, value_parser = value_parser!(u32).range(1..), value_name = "N")]
    pub seconds: u32,
    /// The seed of its random choices
    #[arg(long, default_value_t = Self::DEFAULT.seed, value_name = "N")]
    pub seed: u64,
}

impl Settings {
    pub const DEFAULT: Self = Self { width: 2000, seconds: 290, seed: 0 };
}

/// It leaves the games and the time that it has no use for.
pub fn learn(training: &mut Training, settings: &Settings) -> Result<(), Error> {
    let allowed = Duration::from_secs(settings.seconds.into());
    let deadline = Instant::now() + training.time_left().map_or(allowed, |left| left.min(allowed));
    let Some(mut study) = Study::begin(training, deadline)? else { return Ok(()) };
    let (mut scout, mut planner) = (Scout::new(ChaCha8Rng::seed_from_u64(settings.seed)), Planner::default());

    let mut seconds_per_width = 0.0;
    for narrowing in NARROWINGS {
        let reserve = study.training.games_left() / 2;
        scout.explore(&mut study, reserve)?;
        // In 2009 all wins score the same.
        if study.training.lesson().edition == Edition::Y2009 && has_won(study.training) {
            return Ok(());
        }
        let began = Instant::now();
        let affordable =
            TIME_SHARE * deadline.saturating_duration_since(began).as_secs_f64() / seconds_per_width;
        let width = (settings.width as usize / narrowing).min(affordable as usize).max(LEAST_WIDTH);
        let keys = planner.plan(&mut study, width, scout.last_column())?;
        seconds_per_width = began.elapsed().as_secs_f64() / width as f64;
        scout.note(&mut study.atlas, &keys, 0);
    }

    // The map is no use under physics that it does not know, but trial and error is.
    if !has_won(training) {
        let settings = ga::Settings { seed: settings.seed, ..ga::Settings::BEST };
        ga::learn_while(training, &settings, || Instant::now() < deadline)?;
    }
    Ok(())
}

fn has_won(training: &Training) -> bool {
    training.progress().wins > 0
}
