//! Monte Carlo tree search, after "Monte Mario: Platforming with MCTS" by Emil Juul Jacobsen, Rasmus Greve and
//! Julian Togelius (GECCO 2014). Sections and equations are numbered as there.

mod actions;
mod effort;
mod holes;
mod macro_actions;
mod report;
mod reward;
mod rollout;
mod search;
mod settings;
mod tree;
mod variant;
mod weights;

use std::time::{Duration, Instant};

use mariod_client::{Agent, Clock, GameInfo, GridSpec, Keys, Late, Observation, Path};

use crate::model::{self, WorldModel};
use effort::{Effort, Limit};
use macro_actions::Repetition;
pub use report::Report;
pub use reward::Reward;
use search::Search;
pub use settings::Settings;
pub use tree::MOST_ITERATIONS;
pub use variant::{Enhancement, Variant};
pub use weights::Weights;

pub struct Mcts {
    settings: Settings,
    search: Search,
    report: Report,
    game: Option<Game>,
}

struct Game {
    model: WorldModel,
    /// Of an ordinary answer. The first may have longer, but needs no more.
    budget_us: u32,
    repetition: Option<Repetition>,
}

impl Mcts {
    pub fn new(settings: Settings) -> Self {
        Self { search: Search::new(&settings), settings, report: Report::default(), game: None }
    }

    /// Of the current game, or the last.
    pub fn report(&self) -> &Report {
        &self.report
    }
}

impl Agent for Mcts {
    fn grids(&self) -> Vec<GridSpec> {
        model::GRIDS.to_vec()
    }

    fn start(&mut self, game: &GameInfo) {
        let budget_us = game.clock.unwrap_or(Clock::standard(Late::Hold)).budget_us;
        self.game = Some(Game { model: WorldModel::new(game), budget_us, repetition: None });
        self.report = Report::default();
        self.search.rewind();
    }

    fn act(&mut self, seen: &Observation) -> Keys {
        let game = self.game.as_mut().expect("a game starts before it is observed");
        let budget_us = game.budget_us.min(seen.budget_us.unwrap_or(u32::MAX));
        let mut effort = Effort::new(limit(&self.settings, Duration::from_micros(budget_us.into())));
        game.model.observe(seen);
        let keys = game.choose(&mut self.search, &self.settings, &mut effort, &mut self.report);
        game.model.acted(keys);
        keys
    }

    fn considered(&self) -> Vec<Path> {
        self.search.best_lines()
    }
}

impl Game {
    fn choose(
        &mut self,
        search: &mut Search,
        settings: &Settings,
        effort: &mut Effort,
        report: &mut Report,
    ) -> Keys {
        let (world, level) = (self.model.world(), self.model.level());
        let action_size = macro_actions::action_size(settings, world, level);
        // Danger ends a repetition at once.
        let repetition = self.repetition.take().filter(|_| action_size > 1);
        let mut repetition = repetition.filter(|held| held.goes_on_in(world) || held.has_led_to(world));
        match &mut repetition {
            None => search.plant(world, action_size),
            Some(held) if held.has_tree => {}
            Some(held) => {
                search.plant(&held.outcome, action_size);
                held.has_tree = true;
            }
        }
        search.grow(level, effort);
        report.add(effort.iterations, effort.ticks, search.depth());

        if let Some(held) = repetition.filter(|held| held.goes_on_in(world)) {
            return self.repetition.insert(held).keys;
        }
        let keys = search.best_action();
        self.repetition = (action_size > 1).then(|| Repetition::new(keys, action_size, world, level));
        keys
    }
}

fn limit(settings: &Settings, budget: Duration) -> Limit {
    match (settings.iterations, settings.ticks) {
        (Some(iterations), _) => Limit::Iterations(iterations),
        (_, Some(ticks)) => Limit::Ticks(ticks),
        _ => Limit::Deadline(Instant::now() + budget.mul_f32(settings.time_share)),
    }
}
