mod exactness;
mod level_files;
mod options;
mod worlds;

use mariod_engine::{Edition, Keys, Level, Options};
use rand::{Rng, rngs::StdRng, seq::IndexedRandom};

fn level(edition: Edition, options: &str) -> Level {
    Level::generate(&Options::parse(edition, options).unwrap())
}

/// Some of `choices`, each a flag and the values it may get.
fn random_pairs(random: &mut StdRng, choices: &[(&str, &[&str])]) -> String {
    let mut pairs = format!("-ls {}", random.random::<i32>());
    for (flag, values) in choices {
        if random.random() {
            pairs += &format!(" {flag} {}", values.choose(random).unwrap());
        }
    }
    pairs
}

/// Mostly to the right, so that there is something to meet.
fn random_keys(random: &mut StdRng) -> Keys {
    let keys = Keys::from_low_bits(random.random());
    if random.random_bool(0.8) { keys.without(Keys::LEFT | Keys::DOWN) | Keys::RIGHT } else { keys }
}
