//! How much the agent has searched in a game.

use std::fmt;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Report {
    /// For each answer.
    iterations: Vec<u32>,
    simulated_ticks: u64,
    total_depth: u64,
    pub greatest_depth: usize,
}

impl Report {
    pub(super) fn add(&mut self, iterations: u32, simulated_ticks: u64, depth: usize) {
        self.iterations.push(iterations);
        self.simulated_ticks += simulated_ticks;
        self.total_depth += depth as u64;
        self.greatest_depth = self.greatest_depth.max(depth);
    }

    fn per_answer(&self, total: u64) -> f64 {
        total as f64 / self.iterations.len().max(1) as f64
    }

    pub fn mean_iterations(&self) -> f64 {
        self.per_answer(self.iterations.iter().copied().map(u64::from).sum())
    }

    pub fn fewest_iterations(&self) -> u32 {
        self.iterations.iter().copied().min().unwrap_or(0)
    }

    pub fn mean_simulated_ticks(&self) -> f64 {
        self.per_answer(self.simulated_ticks)
    }

    /// Of each tree's longest path, in actions.
    pub fn mean_depth(&self) -> f64 {
        self.per_answer(self.total_depth)
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "{:.0} iterations a tick (fewest {}), {:.0} simulated ticks, depth {:.1} (greatest {})",
            self.mean_iterations(),
            self.fewest_iterations(),
            self.mean_simulated_ticks(),
            self.mean_depth(),
            self.greatest_depth
        )
    }
}
