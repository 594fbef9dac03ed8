//! Many untimed games that are stepped together and start again by themselves.

use std::sync::{
    Arc,
    atomic::{AtomicUsize, Ordering::Relaxed},
};

use mariod_engine::{Grid, GridSpec, Keys, Level, Options, Status, Tally, World};
use mariod_protocol::{
    Batch, Ending, Gain, GameInfo, MAX_BATCH_GAMES, MAX_BATCH_GRID_CELLS, MAX_BATCH_REPEAT, Refusal, Restart,
    SeedRange, State, Steps,
};
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rayon::prelude::*;

use crate::{
    host::{LARGE_LEVEL_CELLS, level_of, parse_options},
    limits::{at_most, bad_options, check_grids, check_repeat, grid_cells},
    workers::Lane,
};

/// The cells of the levels of all clients' batches: about a gigabyte.
const MOST_LEVEL_CELLS: usize = 1 << 27;
/// Up to this many games are stepped in a row by one thread, and a step of more is shared out.
const GAMES_IN_SHARE: usize = 128;
/// The most ticks, and cells of new levels, that a step may come to on the thread that also serves others.
const INLINE_TICKS: usize = 1024;
const INLINE_CELLS: usize = 1 << 20;

static LEVEL_CELLS: AtomicUsize = AtomicUsize::new(0);

/// A batch that is within the limits, as far as can be told without building a level.
pub(crate) struct Plan {
    wish: Batch,
    options: Options,
}

pub(crate) struct Games {
    games: Vec<Game>,
    rules: Rules,
    memory: Reservation,
}

/// What all games of a batch share.
struct Rules {
    plan: Plan,
    /// The level of the options themselves.
    level: Arc<Level>,
    /// Of all grids of one game.
    grid_cells: usize,
}

struct Game {
    level: Arc<Level>,
    world: World,
    state: State,
    random: ChaCha8Rng,
    awaits_restart: bool,
}

impl Plan {
    pub fn new(wish: Batch) -> Result<Self, Refusal> {
        check_grids(&wish.grids)?;
        check_repeat(wish.repeat)?;
        at_most(wish.repeat.into(), MAX_BATCH_REPEAT.into(), "ticks in a step")?;
        at_most(wish.games as usize, MAX_BATCH_GAMES as usize, "games in a batch")?;
        match wish.level_seeds {
            _ if wish.games == 0 => Err(bad_options("a batch needs at least one game")),
            Some(_) if wish.level.is_some() => Err(bad_options("a level file has no seed to draw")),
            Some(SeedRange { first, last }) if first > last => {
                Err(bad_options(format!("there are no level seeds from {first} to {last}")))
            }
            _ => Ok(Self { options: parse_options(wish.edition, &wish.options)?, wish }),
        }
    }

    pub fn lane(&self) -> Lane {
        let is_small = self.wish.level.is_none() && self.options.cells() <= LARGE_LEVEL_CELLS;
        if is_small && self.wish.games == 1 { Lane::Inline } else { Lane::Bulk }
    }

    pub fn start(mut self) -> Result<Games, Refusal> {
        let level = Arc::new(level_of(&self.options, self.wish.level.take().as_deref())?);
        let (count, layout) = (self.wish.games as usize, level.layout());
        let grid_cells = grid_cells(&level) * self.wish.grids.len();
        at_most(count * grid_cells, MAX_BATCH_GRID_CELLS, "cells in the grids of a batch")?;
        let memory = Reservation::new(count * (layout.width() * layout.height()) as usize)?;
        let rules = Rules { plan: self, level, grid_cells };
        let start = |index| {
            Game::new(&rules, ChaCha8Rng::seed_from_u64(rules.plan.wish.seed.wrapping_add(index as u64)))
        };
        let games = if count == 1 { vec![start(0)] } else { (0..count).into_par_iter().map(start).collect() };
        Ok(Games { games, rules, memory })
    }
}

impl Games {
    pub fn len(&self) -> usize {
        self.games.len()
    }

    pub fn info(&self) -> GameInfo {
        let rules = &self.rules.level.rules;
        GameInfo { edition: rules.edition, grid: rules.grid, clock: None, contest: false }
    }

    pub fn game(&self, index: usize) -> Option<(&Arc<Level>, &World)> {
        self.games.get(index).map(|game| (&game.level, &game.world))
    }

    pub fn lane(&self) -> Lane {
        let is_small = self.len() <= GAMES_IN_SHARE
            && self.len() * usize::from(self.rules.plan.wish.repeat) <= INLINE_TICKS
            && self.memory.0 + self.len() * self.rules.grid_cells <= INLINE_CELLS;
        if is_small { Lane::Inline } else { Lane::Bulk }
    }

    /// Plays a step with one entry of `keys` for each game, or with `None` shows the games as they are.
    pub fn step(&mut self, keys: Option<&[Keys]>) -> Steps {
        let rules = &self.rules;
        let step_share = |(share, games): (usize, &mut [Game])| {
            let (mut steps, mut grid) = (Steps::default(), Grid::default());
            steps.grids.reserve(games.len() * rules.grid_cells);
            for (index, game) in (share * GAMES_IN_SHARE..).zip(games) {
                let gain = keys.map_or(Gain::default(), |keys| game.step(rules, keys[index]));
                if game.awaits_restart && rules.plan.wish.restart == Restart::SameStep {
                    steps.final_states.push(game.state);
                    game.draw(&rules.plan.wish.grids, &mut grid, &mut steps.final_grids);
                    game.restart(rules);
                }
                steps.gains.push(gain);
                steps.states.push(game.state);
                game.draw(&rules.plan.wish.grids, &mut grid, &mut steps.grids);
            }
            steps
        };
        if self.games.len() <= GAMES_IN_SHARE {
            return step_share((0, &mut self.games));
        }
        let mut all = Steps::default();
        all.grids.reserve(self.games.len() * rules.grid_cells);
        let shares: Vec<_> = self.games.par_chunks_mut(GAMES_IN_SHARE).enumerate().map(step_share).collect();
        for share in shares {
            all.gains.extend(share.gains);
            all.states.extend(share.states);
            all.grids.extend(share.grids);
            all.final_states.extend(share.final_states);
            all.final_grids.extend(share.final_grids);
        }
        all
    }
}

impl Game {
    fn new(rules: &Rules, mut random: ChaCha8Rng) -> Self {
        let options = &rules.plan.options;
        let (level, seed) = match rules.plan.wish.level_seeds {
            None => (rules.level.clone(), options.seed()),
            Some(SeedRange { first, last }) => {
                let seed = random.random_range(first..=last);
                (Arc::new(Level::generate(&options.clone().with_seed(seed))), seed)
            }
        };
        let world = World::start(&level);
        Self { state: state_of(&level, &world, seed), level, world, random, awaits_restart: false }
    }

    fn restart(&mut self, rules: &Rules) {
        *self = Self::new(rules, self.random.clone());
    }

    fn step(&mut self, rules: &Rules, keys: Keys) -> Gain {
        if self.awaits_restart {
            self.restart(rules);
            return Gain::default();
        }
        let (before, reward_before) = (self.state, self.world.counters.reward);
        for _ in 0..rules.plan.wish.repeat {
            if self.world.status != Status::Running {
                break;
            }
            self.world.tick(&self.level, keys);
        }
        self.state = state_of(&self.level, &self.world, before.level_seed);
        self.awaits_restart = self.world.status != Status::Running;
        Gain {
            ending: Ending::of(&self.world),
            distance: self.state.x - before.x,
            score: self.state.score - before.score,
            reward: self.world.counters.reward.wrapping_sub(reward_before),
        }
    }

    fn draw(&self, specs: &[GridSpec], grid: &mut Grid, cells: &mut Vec<u8>) {
        for &spec in specs {
            self.world.draw_grid(&self.level, spec, grid);
            cells.extend_from_slice(grid.bytes());
        }
    }
}

fn state_of(level: &Level, world: &World, level_seed: i32) -> State {
    let (mario, tally) = (&world.mario, world.tally(level));
    let status = if tally.status == Status::Won { Status::Won } else { Status::Dead };
    State {
        level_seed,
        tick: world.ticks,
        x: mario.x,
        y: mario.y,
        size: mario.size,
        grounded: mario.grounded,
        jump_ready: mario.jump_ready,
        carrying: mario.carrying,
        fire_ready: mario.fire_ready,
        time_left: tally.time_left,
        coins: tally.coins,
        kills: tally.kills.total,
        score: Tally { status, ..tally }.score(level.rules.edition) as f32,
    }
}

/// A share of the memory that all batches have between them.
struct Reservation(usize);

impl Reservation {
    fn new(cells: usize) -> Result<Self, Refusal> {
        let reserve = |used: usize| Some(used + cells).filter(|&all| all <= MOST_LEVEL_CELLS);
        if let Err(used) = LEVEL_CELLS.fetch_update(Relaxed, Relaxed, reserve) {
            at_most(used + cells, MOST_LEVEL_CELLS, "cells in the levels of all of this daemon's batches")?;
        }
        Ok(Self(cells))
    }
}

impl Drop for Reservation {
    fn drop(&mut self) {
        LEVEL_CELLS.fetch_sub(self.0, Relaxed);
    }
}
