//! How bad a world is, going by the best of a few simple ways out of it.

use mariod_engine::{Keys, Mario, Status, World};

use super::hazard::{Hazards, hit_cost};

/// An escape has worked once Mario stands after the first of these numbers of ticks, or lives after the second.
const SHORTEST: u32 = 8;
const LONGEST: u32 = 22;
/// A better escape than this is not looked for.
const GOOD_ENOUGH: f32 = 0.003;
/// Where death is at stake an escape is also tried with this many times the usual loss of steering, which
/// has about this chance.
const BAD_LUCK: f32 = 2.5;
const BAD_LUCK_CHANCE: f32 = 0.2;
/// Kicking off a wall needs the keys of several ticks in a row.
const WALL_JUMP_FRAILTY: f32 = 0.3;

#[derive(Clone, Copy)]
enum Jump {
    Never,
    /// Late and let go early, so that it would still work after one more mishap.
    Hop,
    /// At once and held, which allows no mishap.
    Leap,
}

impl Jump {
    /// The chance that noise spoils it.
    fn frailty(self, noise: f32) -> f32 {
        match self {
            Self::Never => 0.0,
            Self::Hop => 0.4 * noise * noise,
            Self::Leap => noise,
        }
    }

    fn is_held(self, mario: &Mario, tick: u32, has_jumped: bool, full_lift: i32) -> bool {
        let may_start = mario.jump_ready && (mario.sliding || !has_jumped);
        match self {
            Self::Never => false,
            Self::Hop => (may_start && tick > 0) || i32::from(mario.jump) >= full_lift,
            Self::Leap => may_start || mario.jump > 0,
        }
    }
}

pub(super) struct Escapes<'a> {
    hazards: Hazards<'a>,
    world: World,
}

impl<'a> Escapes<'a> {
    pub fn new(hazards: Hazards<'a>) -> Self {
        Self { hazards, world: World::unplayed(hazards.level) }
    }

    pub fn cost_of_best(&mut self, start: &World) -> f32 {
        let (mario, noise) = (&start.mario, self.hazards.noise);
        let (onward, back) =
            if mario.vx < 0.0 { (Keys::LEFT, Keys::RIGHT) } else { (Keys::RIGHT, Keys::LEFT) };
        let stake = if self.hazards.heads_for_pit(mario, 0.0) { 1.0 } else { hit_cost(mario) };
        let mut best = 1.0f32;
        for jump in [Jump::Never, Jump::Hop, Jump::Leap] {
            let frailty = stake * jump.frailty(noise);
            for steering in [onward, back, Keys::NONE] {
                if best <= frailty + GOOD_ENOUGH {
                    return best;
                }
                let mut cost = self.cost(start, steering, jump, noise, best - frailty);
                if stake == 1.0 && frailty + cost < best && steering != Keys::NONE {
                    let unlucky = self.cost(start, steering, jump, (BAD_LUCK * noise).min(1.0), 1.0);
                    cost += BAD_LUCK_CHANCE * (unlucky - cost).max(0.0);
                }
                best = best.min(frailty + cost);
            }
        }
        best
    }

    /// The cost of one escape in which a share of the steering is `lost`, or anything from `enough` up.
    fn cost(&mut self, start: &World, steering: Keys, jump: Jump, lost: f32, enough: f32) -> f32 {
        let (world, mut cost, mut has_jumped) = (&mut self.world, 0.0f32, false);
        world.clone_from(start);
        for tick in 0..LONGEST {
            let mario = &world.mario;
            let jumps = jump.is_held(mario, tick, has_jumped, self.hazards.level.rules.jump_length);
            let is_wall_jump = jumps && mario.sliding && mario.jump_ready;
            has_jumped |= jumps && mario.grounded;
            // During a wall jump he makes for the other wall.
            let steering = match mario.kick {
                _ if mario.jump >= 0 => steering,
                1 => Keys::RIGHT,
                _ => Keys::LEFT,
            };
            let keys = steering | Keys::SPEED | if jumps { Keys::JUMP } else { Keys::NONE };
            cost = cost.max(self.hazards.tick_losing(lost, world, keys));
            cost += if is_wall_jump { WALL_JUMP_FRAILTY } else { 0.0 };
            let has_worked = world.mario.grounded && tick + 1 >= SHORTEST;
            if has_worked || cost >= enough || world.status != Status::Running {
                break;
            }
        }
        cost
    }
}
