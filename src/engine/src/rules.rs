use serde::{Deserialize, Serialize};

use crate::{Edition, Options, Size};

/// The size of an observation grid, and Mario's place in it (which may lie outside).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct GridShape {
    pub rows: u16,
    pub columns: u16,
    pub mario_row: i32,
    pub mario_column: i32,
}

/// The parameters of play, constant for an episode. 2009 is 2011's formulas at their defaults.
#[derive(Clone, Debug, PartialEq)]
pub struct Rules {
    pub edition: Edition,
    pub start_size: Size,
    /// Ticks on the clock at the start.
    pub clock: i32,
    pub clock_runs: bool,
    pub invulnerable: bool,
    pub power_restoration: bool,
    pub paused_world: bool,
    pub frozen_creatures: bool,
    pub green_mushrooms_appear: bool,
    pub green_mushrooms_kill: bool,
    /// Ticks for which a held jump keeps lifting Mario.
    pub jump_length: i32,
    pub mario_fall: f32,
    pub creature_fall: f32,
    pub winged_fall: f32,
    /// What a body keeps of its speed, facing left and facing right.
    pub friction: [f32; 2],
    /// Whether friction is so low that momentum can turn a walker.
    pub is_slippery: bool,
    pub view_width: i32,
    pub view_height: i32,
    pub grid: GridShape,
}

/// Ticks in one second of game time.
pub const TICKS_PER_SECOND: i32 = 15;
pub(crate) const PLAIN_FRICTION: f32 = 0.89;

impl Rules {
    pub fn new(options: &Options) -> Self {
        let creature_gravity = options.creature_gravity;
        let friction = [-1.0, 1.0].map(|facing| PLAIN_FRICTION + facing * options.wind + options.ice);
        Self {
            edition: options.edition,
            start_size: match options.size {
                2 => Size::Fire,
                1.. => Size::Large,
                _ => Size::Small,
            },
            clock: options.time_limit.wrapping_mul(TICKS_PER_SECOND),
            clock_runs: options.timer,
            invulnerable: options.invulnerable,
            power_restoration: options.power_restoration,
            paused_world: options.paused_world,
            frozen_creatures: options.frozen_creatures,
            green_mushrooms_appear: options.edition == Edition::Y2011 && options.difficulty > 4,
            green_mushrooms_kill: options.green_mushroom_mode != 0,
            jump_length: (options.jump_power / options.mario_gravity) as i32,
            mario_fall: options.mario_gravity * 3.0,
            creature_fall: creature_gravity * 2.0,
            winged_fall: 0.6 * if creature_gravity == 1.0 { 1.0 } else { 0.3 * creature_gravity },
            friction,
            is_slippery: friction.iter().any(|kept| kept.abs() > 1.0),
            view_width: options.view_width,
            view_height: options.view_height,
            grid: grid_shape(options),
        }
    }

    #[inline]
    pub(crate) fn friction(&self, facing: i8) -> f32 {
        self.friction[usize::from(facing > 0)]
    }

    #[inline]
    pub(crate) fn is_2009(&self) -> bool {
        self.edition == Edition::Y2009
    }
}

fn grid_shape(options: &Options) -> GridShape {
    if options.edition == Edition::Y2009 {
        return GridShape { rows: 22, columns: 22, mario_row: 11, mario_column: 11 };
    }
    // The original centres Mario's row on the columns, and his column on the rows.
    let centred = |place, size| if place == 9 { size / 2 } else { place };
    GridShape {
        rows: options.grid_rows as u16,
        columns: options.grid_columns as u16,
        mario_row: centred(options.mario_row, options.grid_columns),
        mario_column: centred(options.mario_column, options.grid_rows),
    }
}
