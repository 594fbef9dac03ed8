//! The A* agent: it searches its model of the world for the quickest safe way onward.
//!
//! Each tick it searches on from what is left of its last plan, which usually takes a few expansions. When
//! that fails it keeps Mario safe, and tries harder: other styles of search, probing for hidden blocks, and
//! at last plans that cost a size.

mod probing;
mod route;

use std::time::{Duration, Instant};

use mariod_client::{Agent, GameInfo, GridSpec, Keys, Observation};
use mariod_engine::World;

use crate::{
    model::{self, WorldModel},
    search::{Guide, Limit, Plan, Problem, SAFE_TICKS, Search, Style},
};
use route::Route;

pub fn knob(name: &str, default: f32) -> f32 {
    static K: std::sync::LazyLock<std::collections::HashMap<String, f32>> = std::sync::LazyLock::new(|| {
        std::env::vars().filter_map(|(k, v)| Some((k, v.parse().ok()?))).collect()
    });
    K.get(name).copied().unwrap_or(default)
}

/// The shares of the budget by which searching onward, and searching for safety, must end. The rest is left
/// for a busy machine.
const ONWARD_SHARE: f64 = 0.35;
const SAFETY_SHARE: f64 = 0.45;
const UNTIMED_BUDGET: Duration = Duration::from_secs(10);

const QUICKEST: Style = Style { stride: 2, haste: 1.0, greed: 1.5, crowding: 1.0, harm: None };
/// After a failure these take turns.
const THOROUGH: [Style; 3] = [
    Style { stride: 3, haste: 0.2, greed: 3.0, crowding: 16.0, harm: None },
    Style { stride: 2, haste: 0.2, greed: 3.0, crowding: 8.0, harm: None },
    Style { stride: 1, haste: 0.5, greed: 2.0, crowding: 4.0, harm: None },
];
const SURVIVAL: Style = Style { stride: 1, haste: -1.0, greed: 0.0, crowding: 2.0, harm: Some(200.0) };
const HARM: f32 = 100.0;

// Expansions. Long searches draw on a credit that each tick adds to, which bounds the mean answer time.
const SHORT_SEARCH: u32 = 100;
const FIRST_SEARCH: u32 = 1500;
const LONG_SEARCH: u32 = 5000;
const CREDIT_PER_TICK: u32 = 700;
const MOST_CREDIT: u32 = 300_000;

// Failed searches in a row after which the agent does what it would rather not.
const FLIES_BLIND_AFTER: u32 = 6;
const PROBES_AFTER: u32 = 9;
const TAKES_HARM_AFTER: u32 = 24;

#[derive(Default)]
pub struct AStar {
    search: Search,
    game: Option<Game>,
}

struct Game {
    model: WorldModel,
    route: Route,
    probe_guide: Guide,
    plan: Vec<Keys>,
    credit: u32,
    failures: u32,
}

impl Agent for AStar {
    fn grids(&self) -> Vec<GridSpec> {
        model::GRIDS.to_vec()
    }

    fn start(&mut self, game: &GameInfo) {
        let (route, probe_guide) = Default::default();
        self.game = Some(Game {
            model: WorldModel::new(game),
            route,
            probe_guide,
            plan: Vec::new(),
            credit: MOST_CREDIT,
            failures: 0,
        });
    }

    fn act(&mut self, seen: &Observation) -> Keys {
        let (now, budget) = (
            Instant::now(),
            seen.budget_us.map_or(UNTIMED_BUDGET, |micros| Duration::from_micros(micros.into())),
        );
        let game = self.game.as_mut().expect("a game starts before it is observed");
        game.observe(seen);

        let deadline = Some(now + budget.mul_f64(ONWARD_SHARE));
        let mut plan = game
            .probe(&mut self.search, deadline)
            .unwrap_or_else(|| game.go_onward(&mut self.search, deadline));
        if knob("LOG", 0.0) > 0.0 {
            eprintln!(
                "   plan {} goal {} harm {} f{} exp {} safe {} climb {:?}",
                plan.keys.len(),
                plan.reaches_goal,
                plan.takes_harm,
                game.failures,
                plan.expansions,
                plan.is_safe,
                game.route.guide.first_hard_climb(&game.model.world().mario)
            );
        }
        if !plan.is_safe {
            let hint = if plan.reaches_goal { &plan.keys } else { &game.plan };
            plan = game.survive(&mut self.search, hint, Some(now + budget.mul_f64(SAFETY_SHARE)));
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
    fn observe(&mut self, seen: &Observation) {
        let before = self.model.world();
        let (next_tick, blocks_found) = (before.ticks + 1, before.counters.hidden_blocks);
        self.model.observe(seen);
        self.plan.drain(..self.plan.len().min(seen.tick.saturating_sub(next_tick) as usize));
        self.route.update(&self.model);
        self.credit = (self.credit + knob("CREDIT", CREDIT_PER_TICK as f32) as u32).min(MOST_CREDIT);
        if self.model.world().counters.hidden_blocks > blocks_found {
            self.failures = self.failures.min(FLIES_BLIND_AFTER);
        }
    }

    fn go_onward(&mut self, search: &mut Search, deadline: Option<Instant>) -> Plan {
        let (map, start, failures) = (self.model.map(), self.model.world(), self.failures);
        let may_fly_blind = failures >= FLIES_BLIND_AFTER || map.is_blind_flight(&start.mario);
        let problem = Problem {
            level: map.level(),
            start,
            guide: &self.route.guide,
            is_goal: &self.route.goal(&self.model),
            is_allowed: &|world| may_fly_blind || !map.is_blind_flight(&world.mario),
        };
        let (style, wanted) = match failures {
            0 => (QUICKEST, FIRST_SEARCH),
            _ => (THOROUGH[(failures - 1) as usize % THOROUGH.len()], LONG_SEARCH),
        };
        let style = Style {
            harm: (failures as f32 >= knob("HA", TAKES_HARM_AFTER as f32)).then_some(knob("HARM", HARM)),
            ..style
        };
        let expansions = if self.credit >= wanted { wanted } else { SHORT_SEARCH };
        let plan = search.run(&problem, &self.plan, style, Limit { expansions, deadline });

        self.credit = self.credit.saturating_sub(plan.expansions);
        if !plan.reaches_goal {
            self.failures += u32::from(expansions == wanted);
        } else if !plan.takes_harm && !(failures >= FLIES_BLIND_AFTER && self.flies_blind(&plan)) {
            self.failures = 0;
        }
        plan
    }

    fn flies_blind(&self, plan: &Plan) -> bool {
        let (map, mut world) = (self.model.map(), self.model.world().clone());
        plan.keys.iter().take(SAFE_TICKS as usize).any(|&keys| {
            world.tick(map.level(), keys);
            map.is_blind_flight(&world.mario)
        })
    }

    /// A plan that ends with Mario's head in a cell that might hide a block, if he needs one.
    fn probe(&mut self, search: &mut Search, deadline: Option<Instant>) -> Option<Plan> {
        let (map, start) = (self.model.map(), self.model.world());
        let is_due = (PROBES_AFTER..TAKES_HARM_AFTER).contains(&self.failures) && self.credit >= FIRST_SEARCH;
        let (climb, _) = is_due.then(|| self.route.guide.first_hard_climb(&start.mario))??;
        let targets = probing::Targets::near(map, climb)?;
        self.probe_guide.survey(map.level(), targets.columns_with(&start.mario), start, |column, row| {
            targets.is_under_one(column, row)
        });
        let is_goal = &|world: &World| targets.is_probed_by(&world.mario);
        let problem =
            Problem { level: map.level(), start, guide: &self.probe_guide, is_goal, is_allowed: &|_| true };
        let plan = search.run(&problem, &self.plan, QUICKEST, Limit { expansions: FIRST_SEARCH, deadline });
        self.credit = self.credit.saturating_sub(plan.expansions);
        // It ends in mid-air.
        plan.reaches_goal.then_some(Plan { is_safe: false, ..plan })
    }

    /// The longest life that can be found, by way of `hint` if that allows one.
    fn survive(&self, search: &mut Search, hint: &[Keys], deadline: Option<Instant>) -> Plan {
        let start = self.model.world();
        let ticks = SAFE_TICKS.max(hint.len() as u32) + 2;
        let is_goal = &|world: &World| world.mario.grounded && world.ticks - start.ticks >= ticks;
        let problem = Problem {
            level: self.model.level(),
            start,
            guide: &self.route.guide,
            is_goal,
            is_allowed: &|_| true,
        };
        search.run(&problem, hint, SURVIVAL, Limit { expansions: LONG_SEARCH, deadline })
    }
}
