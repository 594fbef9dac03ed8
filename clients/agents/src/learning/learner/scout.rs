//! Getting to know the level: seeing every cell, and jumping at every one that could hide or hold something.
//!
//! As in Ecoffet and others' Go-Explore, the scout keeps a way to each spot that Mario has stood on, returns
//! there, and moves at random. Random moves on the map are free, so only the most telling ones become games.

use std::{cmp::Reverse, collections::BTreeMap};

use mariod_client::Error;
use mariod_engine::{
    Keys, Level, Mario, Size, Status, World, cell,
    tile::{self, CHANGEABLE, SOLID},
};
use rand::Rng;
use rand_chacha::ChaCha8Rng;
use rustc_hash::FxHashSet;

use super::{
    atlas::{self, Atlas, Knowledge},
    study::{Study, Verdict},
};

/// A game is a known way, then legs of random moves, each the best of several.
const LEG_TICKS: usize = 28;
const DRAFTS: usize = 16;
const MOST_LEGS: usize = 8;
/// A leg that harms Mario must find this many times as much as one that does not.
const CAUTION: usize = 4;
/// A spot is done with once this many outings from it have taught nothing.
const OUTINGS: u32 = 3;
/// Revealed blocks this many columns away make a spot another one, since they may be steps to somewhere.
const STEP_REACH: i32 = 3;

/// Where Mario stands, as column and row, and how many hidden blocks he has revealed there.
type Spot = (i32, i32, usize);

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Discovery {
    Spot(Spot),
    /// A cell that Mario's head rises into.
    Test(i32, i32),
    /// A cell in a corner of his view.
    View(i32, i32),
}

struct Way {
    keys: Vec<Keys>,
    size: Size,
    idle_outings: u32,
}

pub struct Scout {
    ways: BTreeMap<Spot, Way>,
    random: ChaCha8Rng,
}

impl Scout {
    pub fn new(random: ChaCha8Rng) -> Self {
        let start = Way { keys: Vec::new(), size: Size::Fire, idle_outings: 0 };
        Self { ways: BTreeMap::from([((-1, -1, 0), start)]), random }
    }

    /// The furthest that Mario has stood.
    pub fn last_column(&self) -> i32 {
        self.ways.last_key_value().map_or(0, |(spot, _)| spot.0)
    }

    /// Goes on, foremost spots first, until nothing new turns up or only `reserve` games are left.
    pub fn explore(&mut self, study: &mut Study, reserve: usize) -> Result<(), Error> {
        while study.training.games_left() > reserve && !study.is_over() {
            let least_tried =
                self.ways.iter_mut().min_by_key(|(spot, way)| (way.idle_outings, Reverse(spot.0)));
            let Some((&spot, way)) = least_tried.filter(|(_, way)| way.idle_outings < OUTINGS) else { break };
            way.idle_outings += 1;
            let (known, mut keys) = (way.keys.len(), way.keys.clone());
            self.add_legs(&study.atlas, &mut keys);
            if keys.len() == known {
                continue;
            }
            let (sound, is_wiser) = match study.check(&keys, known)? {
                Some(Verdict::AsForetold) => (keys.len(), false),
                Some(Verdict::Explained(sound)) => (sound, true),
                Some(Verdict::Unexplained(sound, _)) => (sound.saturating_sub(1), false),
                None => break,
            };
            if self.note(&mut study.atlas, &keys[..sound], known) | is_wiser {
                self.ways.entry(spot).and_modify(|way| way.idle_outings = 0);
            }
        }
        Ok(())
    }

    /// Takes in the spots and tests of a game that the map foretells, from `known` keys on. Returns whether any
    /// was new.
    pub fn note(&mut self, atlas: &mut Atlas, keys: &[Keys], known: usize) -> bool {
        let (mut world, mut is_news) = (atlas::play(atlas.level(), &keys[..known.min(keys.len())]), false);
        for count in known + 1..=keys.len() {
            if world.status != Status::Running {
                break;
            }
            let before = world.mario;
            world.tick(atlas.level(), keys[count - 1]);
            for (column, row) in tested_cells(&before, &world, atlas.level()) {
                is_news |= atlas.knowledge(column, row) == Knowledge::Seen;
                atlas.mark_tested(column, row);
            }
            let Some(spot) = new_footing(&before, &world, atlas.level()) else { continue };
            let (size, old) = (world.mario.size, self.ways.get(&spot));
            is_news |= old.is_none();
            if old.is_none_or(|old| (size, Reverse(count)) > (old.size, Reverse(old.keys.len()))) {
                let idle_outings = old.map_or(0, |old| old.idle_outings.min(OUTINGS - 1));
                self.ways.insert(spot, Way { keys: keys[..count].to_vec(), size, idle_outings });
            }
        }
        is_news
    }

    fn add_legs(&mut self, atlas: &Atlas, keys: &mut Vec<Keys>) {
        let (mut world, mut found) = (atlas::play(atlas.level(), keys), FxHashSet::default());
        for _ in 0..MOST_LEGS {
            let drafts = (0..DRAFTS).map(|_| self.draft(atlas, &world, &found));
            let is_unharmed = |end: &World| end.status != Status::Dead && end.mario.size >= world.mario.size;
            let merit = |leg: &Leg| leg.finds.len() * if is_unharmed(&leg.end) { CAUTION } else { 1 };
            let Some(leg) = drafts.filter(|leg| !leg.finds.is_empty()).max_by_key(merit) else { return };
            keys.extend(leg.keys);
            found.extend(leg.finds);
            world = leg.end;
        }
    }

    fn draft(&mut self, atlas: &Atlas, start: &World, found: &FxHashSet<Discovery>) -> Leg {
        let mut leg = Leg { keys: Vec::with_capacity(LEG_TICKS), finds: Vec::new(), end: start.clone() };
        let (level, mut keys) = (atlas.level(), Keys::NONE);
        while leg.keys.len() < LEG_TICKS && leg.end.status == Status::Running {
            let before = leg.end.mario;
            keys = wander(&before, keys, leg.keys.is_empty(), &mut self.random);
            leg.end.tick(level, keys);
            leg.keys.push(keys);

            let is = |knowledge| move |&(column, row): &(i32, i32)| atlas.knowledge(column, row) == knowledge;
            let tests = tested_cells(&before, &leg.end, level).filter(is(Knowledge::Seen));
            let views = corners_of_view(&leg.end, level).into_iter().filter(is(Knowledge::Unseen));
            let spot = new_footing(&before, &leg.end, level).filter(|spot| !self.ways.contains_key(spot));
            let all = tests
                .map(|(column, row)| Discovery::Test(column, row))
                .chain(views.map(|(column, row)| Discovery::View(column, row)))
                .chain(spot.map(Discovery::Spot));
            for discovery in all {
                if !found.contains(&discovery) && !leg.finds.contains(&discovery) {
                    leg.finds.push(discovery);
                }
            }
        }
        leg
    }
}

struct Leg {
    keys: Vec<Keys>,
    finds: Vec<Discovery>,
    end: World,
}

/// Random keys that mostly stay as they are, with jumps that mostly go their full height.
fn wander(mario: &Mario, last: Keys, is_first: bool, random: &mut ChaCha8Rng) -> Keys {
    const STEERING: [Keys; 8] = {
        let (left, right) = (Keys::LEFT.with(Keys::SPEED), Keys::RIGHT.with(Keys::SPEED));
        [right, right, right, left, left, Keys::RIGHT, Keys::LEFT, Keys::NONE]
    };
    let [change, choice, jump, rare] = random.random::<u32>().to_le_bytes();
    let steering = match (is_first || change < 40, rare) {
        (false, _) => last.without(Keys::JUMP),
        (true, ..128) if mario.at_ladder => Keys::UP,
        (true, ..8) => Keys::DOWN,
        (true, _) => STEERING[usize::from(choice) % STEERING.len()],
    };
    let jumps =
        if mario.jump_ready { jump < 100 && steering != Keys::UP } else { mario.jump > 0 && jump < 240 };
    if jumps { steering | Keys::JUMP } else { steering }
}

/// The cells that Mario's head has risen into in the last tick, or been stopped by.
fn tested_cells(before: &Mario, world: &World, level: &Level) -> impl Iterator<Item = (i32, i32)> + use<> {
    let mario = world.mario;
    let (head, column) = (mario.y - mario.height(), cell(mario.x));
    let has_risen = mario.y < before.y && mario.jump <= level.rules.jump_length as i16 && head > 0.0;
    let rows =
        if has_risen { cell(head)..cell(before.y - mario.height() - 8.0).max(cell(head)) + 1 } else { 0..0 };
    let is_block = level.traits(column, cell(head) - 1) & (SOLID | CHANGEABLE) == SOLID | CHANGEABLE;
    let bumped = (has_risen && head % 16.0 == 0.0 && is_block).then_some((column, cell(head) - 1));
    rows.flat_map(move |row| [(cell(mario.x - 4.0), row), (cell(mario.x + 4.0), row)]).chain(bumped)
}

fn corners_of_view(world: &World, level: &Level) -> [(i32, i32); 3] {
    let ((left, top), grid, layout) = (world.grid_origin(level), level.rules.grid, level.layout());
    let right = (left + i32::from(grid.columns)).min(layout.width()) - 1;
    let bottom = (top + i32::from(grid.rows)).min(layout.height()) - 1;
    [(left.max(0), top.max(0)), (right, top.max(0)), (right, bottom)]
}

/// The spot where Mario has just landed, or that he has just walked into.
fn new_footing(before: &Mario, world: &World, level: &Level) -> Option<Spot> {
    let (column, row) = (cell(world.mario.x), cell(world.mario.y));
    let is_new = !before.grounded || (cell(before.x), cell(before.y)) != (column, row);
    (world.status == Status::Running && world.mario.grounded && is_new).then(|| {
        let near = (column - STEP_REACH..=column + STEP_REACH)
            .flat_map(|column| (row - 5..row).map(move |row| (column, row)));
        let is_revealed = |&(column, row): &(i32, i32)| {
            level.traits(column, row) & tile::HIDDEN != 0
                && world.tile(level, column, row) == tile::SPENT_BLOCK
        };
        (column, row, near.filter(is_revealed).count())
    })
}
