//! The sine that wave goombas fly by. It is the same on every system, unlike the standard library's.

use std::f64::consts::{FRAC_1_PI, PI};

/// Adding this rounds a number to a whole one, which is then in the low bits of the sum.
const ROUNDER: f64 = 1.5 * (1u64 << 52) as f64;
/// π in two parts, of which the first can be multiplied by any count of half turns without rounding.
const PI_HIGH: f64 = PI as f32 as f64;
const PI_LOW: f64 = -8.742_278_000_372_485e-8;
/// 1/3!, 1/5!, and so on.
const SERIES: [f64; 8] = {
    let (mut series, mut index) = ([1.0 / 6.0; 8], 1);
    while index < series.len() {
        series[index] = series[index - 1] / ((2 * index + 2) * (2 * index + 3)) as f64;
        index += 1;
    }
    series
};
/// More than the series is ever off by, for angles up to `LARGEST_ANGLE`.
const ERROR: f64 = 1e-12;
const LARGEST_ANGLE: f32 = 1e6;

/// An f64 sine, rounded to f32. A short series nearly always settles the rounding, and libm does the rest.
#[inline]
pub(super) fn sine(angle: f32) -> f32 {
    let rounded = f64::from(angle) * FRAC_1_PI + ROUNDER;
    let half_turns = rounded - ROUNDER;
    let rest = f64::from(angle) - half_turns * PI_HIGH - half_turns * PI_LOW;
    let rest = f64::from_bits(rest.to_bits() ^ (rounded.to_bits() << 63));
    let square = rest * rest;
    // In pairs, so that the terms need not wait for one another.
    let [a, b, c, d] = [0, 2, 4, 6].map(|index| SERIES[index] - square * SERIES[index + 1]);
    let fourth = square * square;
    let series = (a + fourth * b) + fourth * fourth * (c + fourth * d);
    let estimate = rest - rest * square * series;
    let (low, high) = ((estimate - ERROR) as f32, (estimate + ERROR) as f32);
    if low == high && angle.abs() <= LARGEST_ANGLE { low } else { libm::sin(angle.into()) as f32 }
}

#[cfg(test)]
mod tests {
    #[test]
    fn it_is_libms_sine_to_the_last_bit() {
        for angle in (0..=u32::MAX).step_by(4099).map(f32::from_bits).filter(|angle| angle.is_finite()) {
            assert_eq!(super::sine(angle).to_bits(), (libm::sin(angle.into()) as f32).to_bits(), "{angle}");
        }
    }
}
