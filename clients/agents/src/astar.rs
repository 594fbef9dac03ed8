//! The A* agent: it searches its model of the world for the quickest safe way onward.

use std::time::{Duration, Instant};

use mariod_client::{Agent, GameInfo, GridSpec, Keys, Observation};
use mariod_engine::{Size, World, cell};

use crate::{
    model::{self, WorldModel},
    search::{Guide, Limit, Plan, Problem, Search, Style},
};

pub fn knob(name: &str, default: f32) -> f32 {
    static K: std::sync::LazyLock<std::collections::HashMap<String, f32>> = std::sync::LazyLock::new(|| {
        std::env::vars().filter_map(|(k, v)| Some((k, v.parse().ok()?))).collect()
    });
    K.get(name).copied().unwrap_or(default)
}

/// The share of the budget that may go into searching. The rest is for a busy machine.
const BUDGET_SHARE: f64 = 0.4;
const UNTIMED_BUDGET: Duration = Duration::from_secs(10);
/// How much nearer the goal a plan must end, in cells, unless the view ends sooner.
const HORIZON: f32 = 16.0;
/// Columns behind Mario that the guide covers on open ground, and when the way ahead is shut.
const NEAR_PAST: i32 = 6;
const FAR_PAST: i32 = 160;

#[derive(Default)]
pub struct AStar {
    search: Search,
    game: Option<Game>,
}

struct Game {
    model: WorldModel,
    guide: Guide,
    /// The map and the size that the guide was made for.
    surveyed: Option<(u32, Size, u32)>,
    plan: Vec<Keys>,
    /// Expansions that hard searches may still use.
    credit: u32,
    failures: u32,
}

impl Agent for AStar {
    fn grids(&self) -> Vec<GridSpec> {
        model::GRIDS.to_vec()
    }

    fn start(&mut self, game: &GameInfo) {
        self.game = Some(Game {
            model: WorldModel::new(game),
            guide: Guide::default(),
            surveyed: None,
            plan: Vec::new(),
            credit: 200000,
            failures: 0,
        });
    }

    fn act(&mut self, seen: &Observation) -> Keys {
        let budget = seen.budget_us.map_or(UNTIMED_BUDGET, |micros| Duration::from_micros(micros.into()));
        let deadline = Instant::now() + budget.mul_f64(BUDGET_SHARE);
        let game = self.game.as_mut().expect("a game starts before it is observed");
        game.model.observe(seen);
        game.update_guide();
        let plan = game.search(&mut self.search, deadline);
        if knob("LOG", 0.0) > 0.0 {
            eprintln!(
                "   plan {} goal {} harm {} f{} exp {} dist {:?} climb {:?}",
                plan.keys.len(),
                plan.reaches_goal,
                plan.takes_harm,
                game.failures,
                plan.expansions,
                game.guide.distance(&game.model.world().mario),
                game.guide.first_hard_climb(&game.model.world().mario)
            );
        }
        game.plan = plan.keys;
        let keys = if game.plan.is_empty() { Keys::NONE } else { game.plan.remove(0) };
        game.model.acted(keys);
        keys
    }
}

impl AStar {
    pub fn model(&self) -> &WorldModel {
        &self.game.as_ref().unwrap().model
    }
}

impl Game {
    fn update_guide(&mut self) {
        let (map, mario) = (self.model.map(), &self.model.world().mario);
        let (column, state) =
            (cell(mario.x), Some((map.revision(), mario.size, self.model.world().counters.kills.total)));
        if self.surveyed == state && self.guide.columns().start <= (column - NEAR_PAST / 2).max(0) {
            return;
        }
        self.surveyed = state;
        let goal = map.exit().map_or((map.frontier(), i32::MAX), |exit| (exit.column, exit.row));
        for past in [NEAR_PAST, FAR_PAST] {
            let columns = (column.min(goal.0) - past).max(0)..column.max(goal.0) + 2;
            self.guide.survey(map.level(), columns, self.model.world(), |column, row| {
                column >= goal.0 && row <= goal.1
            });
            if self.guide.distance(mario).is_some() && self.guide.first_hard_climb(mario).is_none() {
                break;
            }
        }
    }

    fn search(&mut self, search: &mut Search, deadline: Instant) -> Plan {
        let (level, start, guide) = (self.model.level(), self.model.world(), &self.guide);
        let target = (guide.distance(&start.mario).unwrap_or(0.0) - knob("HOR", HORIZON)).max(0.0);
        let must_win = target == 0.0 && self.model.map().exit().is_some();
        let is_goal = |world: &World| {
            !must_win
                && world.mario.grounded
                && guide.distance(&world.mario).is_some_and(|left| left <= target)
        };
        let problem = Problem { level, start, guide, is_goal };
        let harm = (self.failures as f32 >= knob("HARMAFTER", 16.0)).then_some(knob("HARM", 60.0));
        let style = Style {
            stride: knob("STRIDE", 2.0) as u8,
            haste: 1.0,
            greed: knob("GREED", 1.5),
            crowding: knob("CROWD", 1.0),
            harm,
        };
        self.credit = (self.credit + knob("CREDIT", 600.0) as u32).min(200000);
        let most = knob("MOST", 6000.0) as u32;
        let expansions = if self.credit >= most { most } else { 150 };
        let style = if self.failures % 2 == 1 {
            Style { crowding: knob("CROWD2", 4.0), stride: knob("STRIDE2", 2.0) as u8, ..style }
        } else {
            style
        };
        let plan = search.run(&problem, &self.plan, style, Limit { expansions, deadline: Some(deadline) });
        self.credit = self.credit.saturating_sub(plan.expansions);
        self.failures = if plan.reaches_goal && !plan.takes_harm {
            0
        } else {
            self.failures + u32::from(expansions == most && !plan.reaches_goal)
        };
        if plan.is_safe {
            return plan;
        }
        let is_goal = |world: &World| world.mario.grounded && world.ticks - start.ticks >= 20;
        let style = Style { stride: 1, haste: -1.0, greed: 0.0, crowding: 2.0, harm: Some(200.0) };
        let mut p = search.run(
            &Problem { level, start, guide, is_goal },
            &self.plan,
            style,
            Limit { expansions: 4000, deadline: Some(deadline + Duration::from_millis(6)) },
        );
        p.reaches_goal = false;
        p.expansions = plan.expansions * 10000 + p.expansions;
        p
    }
}
