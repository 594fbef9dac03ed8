//! Moving a body through the tiles, one axis at a time.

use super::{Size, Tick, cell, truncate};
use crate::tile::{self, CHANGEABLE, HIDDEN, PLATFORM, SOLID, Traits};

/// Every body that tiles can stop reaches this far to either side.
const HALF_WIDTH: f32 = 4.0;
const LONGEST_STEP: f32 = 8.0;

/// Who is moving. Every function below is inlined, so a constant role costs nothing.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Role {
    Mario,
    /// With its place in the list, since it can bump itself.
    Shell(usize),
    Walker {
        stops_at_cliffs: bool,
        frozen: bool,
    },
}

impl Role {
    pub const PLAIN: Self = Self::Walker { stops_at_cliffs: false, frozen: false };

    /// The original traits that make a probe worth a closer look. A hidden block may be solid by now.
    #[inline(always)]
    fn heeds(self, stoppers: Traits) -> Traits {
        if matches!(self, Self::Mario) { stoppers | CHANGEABLE } else { stoppers | HIDDEN }
    }

    #[inline(always)]
    fn is_frozen(self) -> bool {
        matches!(self, Self::Walker { frozen: true, .. })
    }
}

#[derive(Clone, Copy)]
pub(super) struct Body {
    pub x: f32,
    pub y: f32,
    pub height: f32,
}

/// Cuts a move into steps and returns whether one was blocked.
#[inline(always)]
fn in_steps(distance: f32, mut is_blocked: impl FnMut(f32) -> bool) -> bool {
    let mut left = distance;
    while left != 0.0 {
        let step = if left.abs() > LONGEST_STEP { LONGEST_STEP.copysign(left) } else { left };
        if is_blocked(step) {
            return true;
        }
        left = if left.abs() > LONGEST_STEP { left - step } else { 0.0 };
    }
    false
}

impl Tick<'_> {
    /// Moves sideways and returns whether the body was blocked.
    #[inline(always)]
    pub fn move_across(&mut self, body: &mut Body, distance: f32, role: Role) -> bool {
        let rows = [cell(body.y - body.height), cell(body.y - body.height / 2.0), cell(body.y)];
        in_steps(
            distance,
            #[inline(always)]
            |step| self.step_across(body, rows, step, role),
        )
    }

    /// Moves up or down and returns whether the body was blocked: downward, that is a landing.
    #[inline(always)]
    pub fn move_vertically(&mut self, body: &mut Body, distance: f32, role: Role) -> bool {
        let sides = [cell(body.x - HALF_WIDTH), cell(body.x + HALF_WIDTH)];
        in_steps(
            distance,
            #[inline(always)]
            |step| {
                if step > 0.0 {
                    self.step_down(body, sides, step, role)
                } else {
                    self.step_up(body, sides, step, role)
                }
            },
        )
    }

    #[inline(always)]
    fn step_across(&mut self, body: &mut Body, rows: [i32; 3], step: f32, role: Role) -> bool {
        let x = body.x + step;
        let column = cell(x + HALF_WIDTH.copysign(step));
        let mut blocked_probes = 0;
        if rows.iter().fold(0, |all, &row| all | self.level.traits(column, row)) & role.heeds(SOLID) != 0 {
            for row in rows {
                if self.probe(body, column, row, SOLID, role) {
                    blocked_probes += 1;
                    if let Role::Shell(index) = role {
                        self.bump_with_shell(index, body.x, column, row);
                    }
                }
            }
        }
        if role == Role::Mario {
            self.world.mario.sliding = blocked_probes == 3;
        }
        let at_cliff = matches!(role, Role::Walker { stops_at_cliffs: true, .. })
            && self.current_traits(column, truncate(body.y / 16.0 + 1.0)) & (SOLID | PLATFORM) == 0;

        if blocked_probes == 0 && !at_cliff {
            body.x = if role.is_frozen() { body.x } else { x };
            return false;
        }
        body.x = if step > 0.0 {
            (16 * truncate((body.x + HALF_WIDTH) / 16.0 + 1.0)) as f32 - HALF_WIDTH - 1.0
        } else {
            (16 * cell(body.x - HALF_WIDTH)) as f32 + HALF_WIDTH
        };
        true
    }

    #[inline(always)]
    fn step_up(&mut self, body: &mut Body, [left, right]: [i32; 2], step: f32, role: Role) -> bool {
        let y = body.y + step;
        let row = cell(y - body.height);
        if (self.level.traits(left, row) | self.level.traits(right, row)) & role.heeds(SOLID | HIDDEN) != 0 {
            for column in [cell(body.x), left, right] {
                if self.probe(body, column, row, SOLID | HIDDEN, role) {
                    if role == Role::Mario {
                        self.bump(column, row, self.world.mario.size != Size::Small);
                    }
                    body.y = (16 * cell(body.y - body.height)) as f32 + body.height;
                    return true;
                }
            }
        }
        body.y = if role.is_frozen() { body.y } else { y };
        false
    }

    #[inline(always)]
    fn step_down(&mut self, body: &mut Body, [left, right]: [i32; 2], step: f32, role: Role) -> bool {
        let y = body.y + step;
        let (row, next_row) = (cell(y), cell(y + 1.0));
        let lands = self.probe(body, left, row, SOLID, role)
            || self.probe(body, right, row, SOLID, role)
            || self.probe(body, left, next_row, SOLID | PLATFORM, role)
            || self.probe(body, right, next_row, SOLID | PLATFORM, role);
        if lands {
            let feet = if role == Role::Mario { body.y - 1.0 } else { body.y };
            body.y = (16 * truncate(feet / 16.0 + 1.0) - 1) as f32;
        } else if !role.is_frozen() {
            body.y = y;
        }
        lands
    }

    /// Whether a cell stops the body. Mario's probes also collect coins.
    #[inline(always)]
    fn probe(&mut self, body: &Body, column: i32, row: i32, stoppers: Traits, role: Role) -> bool {
        let traits = self.level.traits(column, row);
        if traits & role.heeds(stoppers) == 0 || (row == cell(body.y) && column == cell(body.x)) {
            return false;
        }
        if traits & CHANGEABLE == 0 {
            return true;
        }
        if role == Role::Mario {
            self.take_coin(column, row);
        }
        self.current_traits(column, row) & stoppers != 0
    }

    #[inline]
    fn current_traits(&self, column: i32, row: i32) -> Traits {
        match self.level.traits(column, row) {
            traits if traits & CHANGEABLE == 0 => traits,
            _ => tile::traits(self.world.tile(self.level, column, row), self.rules.edition),
        }
    }
}
