//! What time is worth. Waiting for a safer moment is cheap at first, and gets dearer the longer it lasts.

/// The chance of losing the game that is worth taking to gain one tick.
const TICK_PRICE: f32 = 0.002;
/// In pixels a tick: a fifth of Mario's top speed, which ends a usual level well inside the usual time limit.
const LEAST_PACE: f32 = 2.0;
/// Falling this many ticks behind that pace doubles the price.
const DOUBLING_TICKS: f32 = 60.0;
/// This far behind, the obstacle is no matter of risk but of finding the way.
const STUCK_TICKS: f32 = 300.0;

#[derive(Default)]
pub(super) struct Patience {
    furthest_x: f32,
    /// Ticks behind the least pace. Being ahead earns nothing.
    delay: f32,
}

impl Patience {
    /// Notes a tick that has left Mario at `x`.
    pub fn note(&mut self, x: f32) {
        let gained = (x - self.furthest_x).max(0.0);
        self.furthest_x += gained;
        self.delay = (self.delay + 1.0 - gained / LEAST_PACE).clamp(0.0, STUCK_TICKS + DOUBLING_TICKS);
    }

    pub fn tick_price(&self) -> f32 {
        TICK_PRICE * libm::exp2f(self.delay / DOUBLING_TICKS)
    }

    pub fn is_stuck(&self) -> bool {
        self.delay > STUCK_TICKS
    }
}
