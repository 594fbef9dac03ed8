//! Answer times in little room, so that a report need not read every one.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

/// Times are rounded up to this many leading bits, which is at most 3.2% too much.
const SIGNIFICANT_BITS: u32 = 6;

/// Microseconds, each with the number of answers that took about as long; the shortest first.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Histogram(Vec<(u32, u64)>);

impl Histogram {
    pub(crate) fn sum<'a>(parts: impl Iterator<Item = &'a Self>) -> Self {
        Self::from_counts(parts.flat_map(|part| part.0.iter().copied()))
    }

    fn from_counts(counts: impl Iterator<Item = (u32, u64)>) -> Self {
        let mut totals = BTreeMap::new();
        counts.for_each(|(micros, count)| *totals.entry(micros).or_default() += count);
        Self(totals.into_iter().collect())
    }

    /// The time within which `share` of the answers came.
    pub(crate) fn quantile(&self, share: f64) -> u32 {
        let wanted = (self.0.iter().map(|&(_, count)| count).sum::<u64>() as f64 * share).ceil() as u64;
        let mut seen = 0;
        let reaches = |&&(_, count): &&(u32, u64)| {
            seen += count;
            seen >= wanted
        };
        self.0.iter().find(reaches).map_or(0, |&(micros, _)| micros)
    }
}

impl FromIterator<u32> for Histogram {
    fn from_iter<I: IntoIterator<Item = u32>>(times: I) -> Self {
        let dropped_bits =
            |micros: u32| (u32::BITS - micros.leading_zeros()).saturating_sub(SIGNIFICANT_BITS);
        Self::from_counts(times.into_iter().map(|micros| (micros | ((1 << dropped_bits(micros)) - 1), 1)))
    }
}
