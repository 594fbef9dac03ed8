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

impl Sprite {
    /// Whether observations give its exact position.
    #[inline]
    pub fn is_listed_as_enemy(&self, edition: Edition) -> bool {
        match edition {
            Edition::Y2009 => self.kind.is_foe() || self.kind == Kind::Mushroom,
            Edition::Y2011 => self.kind.is_foe() & (self.kind != Kind::WaveGoomba) & self.is_drawn(edition),
        }
    }

    /// Whether grids show it.
    #[inline]
    pub fn is_drawn(&self, edition: Edition) -> bool {
        let is_corpse = self.kind.is_creature() & !self.is_alive();
        (edition == Edition::Y2009) | !(is_corpse | (self.kind == Kind::Princess))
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
