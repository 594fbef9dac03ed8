use std::time::{Duration, Instant};

use mariod_protocol::Observation;

/// The time that an agent has for one answer.
#[derive(Clone, Copy)]
pub(crate) struct Budget(Option<(Instant, Duration)>);

impl Budget {
    pub const ENDLESS: Self = Self(None);

    pub fn starting_now(seen: &Observation) -> Self {
        Self(seen.budget_us.map(|micros| (Instant::now(), Duration::from_micros(micros.into()))))
    }

    /// When this share of it will have gone.
    pub fn deadline(self, share: f64) -> Option<Instant> {
        self.0.map(|(start, length)| start + length.mul_f64(share))
    }
}
