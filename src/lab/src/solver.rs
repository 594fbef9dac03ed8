//! Whether a level can be won.

use mariod_agents::search::{Guide, Limit, Problem, Search, Style};
use mariod_engine::{ExitRule, Keys, Level, Status, World};

use crate::{Obstacle, impossibility};

/// No one style suits every level, so they take turns, each round with more room.
const STYLES: [Style; 5] = [
    Style { stride: 2, haste: 1.0, greed: 3.0, crowding: 4.0, harm: Some(150.0) },
    Style { stride: 3, haste: 0.2, greed: 3.0, crowding: 16.0, harm: Some(100.0) },
    Style { stride: 2, haste: 0.2, greed: 3.0, crowding: 8.0, harm: Some(100.0) },
    Style { stride: 3, haste: 0.2, greed: 6.0, crowding: 16.0, harm: Some(400.0) },
    Style { stride: 1, haste: 0.2, greed: 3.0, crowding: 8.0, harm: Some(100.0) },
];
/// The first round's expansions for each column of the level.
const EXPANSIONS_PER_COLUMN: u32 = 12;
/// An expansion keeps a world of one to three kilobytes, so this bounds a search's memory.
const MOST_EXPANSIONS: u32 = 250_000;

#[derive(Clone, Debug, PartialEq)]
pub enum Verdict {
    /// The keys of each tick after the first.
    Won(Vec<Keys>),
    Impossible(Obstacle),
    /// The largest x that was reached.
    Undecided(f32),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Solution {
    pub verdict: Verdict,
    pub expansions: u64,
}

/// Memory that one level after another reuses.
#[derive(Default)]
pub struct Solver {
    search: Search,
    guide: Guide,
}

impl Solver {
    /// Searches for at most `limit` expansions. The same level and limit always give the same answer.
    pub fn solve(&mut self, level: &Level, limit: u64) -> Solution {
        let start = World::start(level);
        let verdict = match start.status {
            Status::Won => Some(Verdict::Won(Vec::new())),
            Status::Dead => Some(Verdict::Impossible(Obstacle::FirstTick)),
            Status::Running => impossibility::prove(level, &start).map(Verdict::Impossible),
        };
        verdict
            .map_or_else(|| self.search(level, &start, limit), |verdict| Solution { verdict, expansions: 0 })
    }

    fn search(&mut self, level: &Level, start: &World, limit: u64) -> Solution {
        let (width, exit) = (level.layout().width(), level.layout().exit);
        let is_exit =
            |column, row| column >= exit.column && (exit.rule == ExitRule::AnyHeight || row <= exit.row);
        self.guide.survey(level, 0..width + 1, start.mario.size, is_exit);
        let problem =
            Problem { level, start, guide: &self.guide, is_goal: &|_| false, is_allowed: &|_| true };

        let (mut expansions, mut furthest_x, mut hint) = (0, start.mario.x, Vec::new());
        let mut room = (EXPANSIONS_PER_COLUMN * width as u32).min(MOST_EXPANSIONS);
        while expansions < limit {
            let expansions_before = expansions;
            for style in STYLES {
                let limit =
                    Limit { expansions: (limit - expansions).min(room.into()) as u32, deadline: None };
                let plan = self.search.run(&problem, &hint, style, limit);
                expansions += u64::from(plan.expansions);
                if plan.reaches_goal {
                    return Solution { verdict: Verdict::Won(plan.keys), expansions };
                }
                furthest_x = furthest_x.max(plan.furthest_x);
                // The next style starts from this one's best, unless that has cost Mario a size.
                hint = if plan.takes_harm { Vec::new() } else { plan.keys };
            }
            let has_run_dry = expansions - expansions_before < u64::from(room);
            if has_run_dry {
                break;
            }
            room = (room * 3).min(MOST_EXPANSIONS);
        }
        Solution { verdict: Verdict::Undecided(furthest_x), expansions }
    }
}
