//! Many untimed games that are stepped together and start again by themselves.

mod game;

use std::sync::Arc;

use mariod_engine::{Grid, Keys, Level, Options, World};
use mariod_protocol::{
    Batch, Gain, GameInfo, MAX_BATCH_GAMES, MAX_BATCH_GRID_CELLS, MAX_BATCH_REPEAT, Refusal, Restart,
    SeedRange, ServerMessage, Steps,
};
use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;
use rayon::prelude::*;

use crate::{
    host::{LARGE_LEVEL_CELLS, level_of, parse_options},
    limits::{at_most, bad_options, check_grids, check_repeat, grid_cells},
    memory::Budget,
    workers::Lane,
};
use game::Game;

/// The cells of the levels of all clients' batches: about a gigabyte.
const MOST_LEVEL_CELLS: usize = 1 << 27;
const GAMES_IN_SHARE: usize = 64;
/// The most ticks, and cells of new levels, that a step may come to on the thread that also serves others.
const INLINE_TICKS: usize = 1024;
const INLINE_CELLS: usize = 1 << 20;

static LEVEL_CELLS: Budget = Budget::new(MOST_LEVEL_CELLS);

/// A batch that is within the limits, as far as can be told without building a level.
pub(crate) struct Plan {
    wish: Batch,
    options: Options,
}

pub(crate) struct Games {
    games: Vec<Game>,
    rules: Rules,
    /// The last `Steps`, whose grids the next step draws over.
    reply: ServerMessage,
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
        let memory = Reservation::new(count * layout.cell_count())?;
        let rules = Rules { plan: self, level, grid_cells };
        let start = |index| {
            Game::new(&rules, ChaCha8Rng::seed_from_u64(rules.plan.wish.seed.wrapping_add(index as u64)))
        };
        let games = if count == 1 { vec![start(0)] } else { (0..count).into_par_iter().map(start).collect() };
        let reply = ServerMessage::Steps(Steps { grids: vec![0; count * grid_cells], ..Steps::default() });
        Ok(Games { games, rules, reply, memory })
    }
}

impl Games {
    pub fn len(&self) -> usize {
        self.games.len()
    }

    /// But for its levels, which have a limit of their own.
    pub fn held_bytes(&self) -> usize {
        self.len() * (size_of::<Game>() + 2 * self.rules.grid_cells)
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
    pub fn step(&mut self, keys: Option<&[Keys]>) -> &ServerMessage {
        let (rules, ServerMessage::Steps(steps)) = (&self.rules, &mut self.reply) else {
            unreachable!("the reply is always steps")
        };
        let mut cells = &mut steps.grids[..];
        let shares = self.games.chunks_mut(GAMES_IN_SHARE).enumerate().map(|(index, games)| Share {
            keys: keys.map(|keys| &keys[index * GAMES_IN_SHARE..]),
            cells: cells.split_off_mut(..games.len() * rules.grid_cells).expect("each game has its cells"),
            games,
        });
        let mut shares: Vec<_> = shares.collect();
        let parts: Vec<_> = match &mut shares[..] {
            [only] => vec![only.step(rules)],
            shares => shares.par_iter_mut().map(|share| share.step(rules)).collect(),
        };
        steps.gains.clear();
        steps.states.clear();
        steps.final_states.clear();
        steps.final_grids.clear();
        for part in parts {
            steps.gains.extend(part.gains);
            steps.states.extend(part.states);
            steps.final_states.extend(part.final_states);
            steps.final_grids.extend(part.final_grids);
        }
        &self.reply
    }
}

/// The games that one thread steps in a row, with their keys and their part of the reply's grids.
struct Share<'a> {
    games: &'a mut [Game],
    keys: Option<&'a [Keys]>,
    cells: &'a mut [u8],
}

impl Share<'_> {
    /// Returns all but the grids.
    fn step(&mut self, rules: &Rules) -> Steps {
        let (mut steps, mut grid, wish) = (Steps::default(), Grid::default(), &rules.plan.wish);
        // A large batch is far larger than the cache. Short loops let several games' misses overlap.
        self.games.iter().for_each(Game::touch);
        let step = |(index, game): (usize, &mut Game)| {
            self.keys.map_or(Gain::default(), |keys| game.step(rules, keys[index]))
        };
        steps.gains = self.games.iter_mut().enumerate().map(step).collect();
        steps.states.reserve(self.games.len());
        for (index, game) in self.games.iter_mut().enumerate() {
            let cells = &mut self.cells[index * rules.grid_cells..][..rules.grid_cells];
            game.draw(&wish.grids, &mut grid, cells);
            if game.awaits_restart && wish.restart == Restart::SameStep {
                steps.final_states.push(game.state);
                steps.final_grids.extend_from_slice(cells);
                game.restart(rules);
                game.draw(&wish.grids, &mut grid, cells);
            }
            steps.states.push(game.state);
        }
        steps
    }
}

/// A share of the memory that all batches have between them.
struct Reservation(usize);

impl Reservation {
    fn new(cells: usize) -> Result<Self, Refusal> {
        if let Err(all) = LEVEL_CELLS.take(cells) {
            at_most(all, MOST_LEVEL_CELLS, "cells in the levels of all of this daemon's batches")?;
        }
        Ok(Self(cells))
    }
}

impl Drop for Reservation {
    fn drop(&mut self) {
        LEVEL_CELLS.give_back(self.0);
    }
}
