//! What an agent is shown. Observing changes nothing.

mod grid;
mod scenery;
mod zoom;

use serde::{Deserialize, Serialize};

pub use grid::{Grid, GridSpec};
pub(crate) use scenery::Scenery;
pub use zoom::Zoom;

use crate::{Edition, Kind, Level, Sprite, World};

/// One triple of the original's "enemy floats". The position is absolute in 2009, and relative to Mario in 2011.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Enemy {
    /// The edition's code for the sprite.
    pub kind: u8,
    pub x: f32,
    pub y: f32,
}

/// A set with one bit for each kind in each of its three stages of life.
type Sprites = u64;

const CREATURES: Sprites = kinds(Kind::Goomba, Kind::Plant);
const CORPSES: Sprites = CREATURES / 0b111 * 0b110;
const DRAWN_IN_2011: Sprites = kinds(Kind::Goomba, Kind::Fireball) & !CORPSES;
const LISTED: [Sprites; 2] = [
    kinds(Kind::Goomba, Kind::Mushroom),
    kinds(Kind::Goomba, Kind::Shell) & !kinds(Kind::WaveGoomba, Kind::WaveGoomba) & !CORPSES,
];

const fn kinds(first: Kind, last: Kind) -> Sprites {
    (1 << (3 * (last as u32 + 1))) - (1 << (3 * first as u32))
}

impl Sprite {
    /// Whether observations give its exact position.
    #[inline]
    pub fn is_listed_as_enemy(&self, edition: Edition) -> bool {
        self.is_among(LISTED[edition as usize])
    }

    /// Whether grids show it.
    #[inline]
    pub fn is_drawn(&self, edition: Edition) -> bool {
        (edition == Edition::Y2009) | self.is_among(DRAWN_IN_2011)
    }

    #[inline]
    fn is_among(&self, set: Sprites) -> bool {
        set >> (3 * self.kind as u32 + self.life as u32) & 1 != 0
    }
}

impl World {
    /// The enemy floats, in list order, whether on the grid or not.
    #[inline]
    pub fn enemies(&self, level: &Level) -> impl Iterator<Item = Enemy> {
        let edition = level.rules.edition;
        let (x, y) = if edition == Edition::Y2009 { (0.0, 0.0) } else { (self.mario.x, self.mario.y) };
        let listed = self.sprites.iter().filter(move |sprite| sprite.is_listed_as_enemy(edition));
        listed.map(move |sprite| Enemy { kind: sprite.kind.code(edition), x: sprite.x - x, y: sprite.y - y })
    }
}
