use std::io::{self, Write};

use mariod_agents::mcts::{Mcts, Settings};
use mariod_client::{Agent, GameInfo, GameResult, GridSpec, Keys, Observation, Path};

#[derive(clap::Args)]
pub struct Args {
    /// Do not report the iterations and the depth after each game
    #[arg(long)]
    quiet: bool,
    #[command(flatten)]
    pub settings: Settings,
}

impl Args {
    pub fn agent(self) -> Box<dyn Agent> {
        let agent = Mcts::new(self.settings);
        if self.quiet { Box::new(agent) } else { Box::new(Reporting(agent)) }
    }
}

/// Writes the agent's report to standard error after each game.
struct Reporting(Mcts);

impl Agent for Reporting {
    fn grids(&self) -> Vec<GridSpec> {
        self.0.grids()
    }

    fn start(&mut self, game: &GameInfo) {
        self.0.start(game);
    }

    fn act(&mut self, seen: &Observation) -> Keys {
        self.0.act(seen)
    }

    fn considered(&self) -> Vec<Path> {
        self.0.considered()
    }

    fn finish(&mut self, _: &GameResult) {
        // In one write, so that a contest logs one line. Losing it is no reason to stop playing.
        let _ = io::stderr().write_all(format!("{}\n", self.0.report()).as_bytes());
    }
}
