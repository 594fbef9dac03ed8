//! Choosing the lines of play that go on. Those in the same place, or with the same harvest, count for less and
//! less, so that a beam spreads out instead of filling up with twins.

use std::hash::{BuildHasher, Hash};

use mariod_engine::{World, cell};
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

/// The points that a line would lose if as many better ones as are kept shared its cell, or its harvest.
const CROWDED_PLACE: f32 = 850.0;
const CROWDED_HARVEST: f32 = 70.0;
/// Worlds count as one if Mario differs by less than these, in pixels and in pixels a tick.
const SAME_POSITION: f32 = 4.0;
const SAME_SPEED: f32 = 2.0;

#[derive(Clone, Copy)]
pub struct Candidate<T> {
    pub item: T,
    pub value: f32,
    state: u32,
    place: u32,
    harvest: u32,
}

impl<T> Candidate<T> {
    pub fn new(item: T, world: &World, value: f32) -> Self {
        let (mario, counters) = (&world.mario, &world.counters);
        let kills = counters.kills;
        let harvest = hash((counters.coins, kills.total, kills.stomp, kills.shell, mario.size as u8));
        let position = ((mario.x / SAME_POSITION) as i32, (mario.y / SAME_POSITION) as i32);
        let motion = ((mario.vx / SAME_SPEED).round() as i8, mario.jump, mario.grounded, mario.facing);
        let stance = (mario.jump_ready, mario.fire_ready, mario.carrying, mario.ducking, mario.climbing);
        let (state, place) =
            (hash((harvest, position, motion, stance)), hash((cell(mario.x), cell(mario.y))));
        Self { item, value, state, place, harvest }
    }
}

fn hash(value: impl Hash) -> u32 {
    FxBuildHasher.hash_one(value) as u32
}

/// Memory that one choice after another reuses.
#[derive(Default)]
pub struct Sieve {
    states: FxHashSet<u32>,
    places: FxHashMap<u32, f32>,
    harvests: FxHashMap<u32, f32>,
}

impl Sieve {
    /// Leaves at most `count`, in no order, each with its value lowered by its crowd.
    pub fn keep_best<T>(&mut self, candidates: &mut Vec<Candidate<T>>, count: usize) {
        self.states.clear();
        self.places.clear();
        self.harvests.clear();
        let crowding = |crowds: &mut FxHashMap<u32, f32>, key| {
            let crowd = crowds.entry(key).or_default();
            *crowd += 1.0;
            (*crowd / count as f32).sqrt()
        };
        sort_best_first(candidates);
        candidates.retain(|candidate| self.states.insert(candidate.state));
        for candidate in candidates.iter_mut() {
            candidate.value -= CROWDED_PLACE * crowding(&mut self.places, candidate.place)
                + CROWDED_HARVEST * crowding(&mut self.harvests, candidate.harvest);
        }
        if candidates.len() > count {
            candidates.select_nth_unstable_by(count, |a, b| b.value.total_cmp(&a.value));
            candidates.truncate(count);
        }
    }
}

pub fn sort_best_first<T>(candidates: &mut [Candidate<T>]) {
    candidates.sort_unstable_by(|a, b| b.value.total_cmp(&a.value));
}
