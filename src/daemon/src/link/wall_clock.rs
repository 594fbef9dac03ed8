//! The kernel stamps packets with the wall clock, which can be stepped; verdicts use the monotonic one.

use std::time::{Duration, Instant, SystemTime};

/// The two clocks are slewed alike, so a larger change in their difference is a step.
const TOLERANCE: Duration = Duration::from_micros(20);

/// One moment on both clocks.
#[derive(Clone, Copy, Debug)]
pub(super) struct WallClock {
    instant: Instant,
    wall: SystemTime,
}

impl WallClock {
    pub fn read() -> Self {
        let attempt = || {
            let (instant, wall) = (Instant::now(), SystemTime::now());
            (instant.elapsed(), Self { instant, wall })
        };
        // A stall between the readings would pass for a step.
        let mut best = attempt();
        for _ in 0..8 {
            if best.0 > TOLERANCE / 4 {
                best = std::cmp::min_by_key(best, attempt(), |(spread, _)| *spread);
            }
        }
        best.1
    }

    fn convert(&self, stamp: SystemTime) -> Option<Instant> {
        match stamp.duration_since(self.wall) {
            Ok(after) => self.instant.checked_add(after),
            Err(before) => self.instant.checked_sub(before.duration()),
        }
    }

    /// The instant of a stamp that was made before `now`, or `None` if the wall clock has been stepped.
    pub fn instant_of(&mut self, stamp: SystemTime, now: Instant) -> Option<Instant> {
        self.instant_by(stamp, now, Self::read())
    }

    fn instant_by(&mut self, stamp: SystemTime, now: Instant, reading: Self) -> Option<Instant> {
        let expected = std::mem::replace(self, reading).convert(reading.wall)?;
        let drift = expected.max(reading.instant) - expected.min(reading.instant);
        reading.convert(stamp).filter(|&instant| drift <= TOLERANCE && instant <= now + TOLERANCE)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_stamp_is_trusted_only_while_the_wall_clock_runs_evenly() {
        let (start, ms) = (WallClock::read(), Duration::from_millis(1));
        let later = |step| WallClock { instant: start.instant + 50 * ms, wall: start.wall + 50 * ms + step };
        let (stamp, now) = (start.wall + 30 * ms, start.instant + 50 * ms);

        assert_eq!({ start }.instant_by(stamp, now, later(Duration::ZERO)), Some(start.instant + 30 * ms));
        let mut clock = start;
        assert_eq!(clock.instant_by(stamp, now, later(15 * ms)), None);
        assert_eq!(clock.instant_by(stamp + 35 * ms, now, later(15 * ms)), Some(now));
    }
}
