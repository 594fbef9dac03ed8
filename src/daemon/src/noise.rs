use mariod_engine::Keys;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

/// Replaces some of an agent's actions with five random keys, without telling it.
#[derive(Clone, Debug)]
pub struct Noise {
    probability: f64,
    random: ChaCha8Rng,
}

impl Noise {
    /// Games with the same `key` have the same keys replaced in the same ticks.
    pub fn new(probability: f64, key: [u8; 32]) -> Self {
        Self { probability, random: ChaCha8Rng::from_seed(key) }
    }

    pub(crate) fn apply(&mut self, keys: Keys) -> Keys {
        let (draw, replacement) = self.random.random::<(f64, u8)>();
        if draw < self.probability { Keys::from_low_bits(replacement).without(Keys::UP) } else { keys }
    }
}
