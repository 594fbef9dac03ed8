//! A game that has been played, moment by moment.

use std::{
    collections::BTreeMap,
    io::{self, Write},
    ops::Range,
};

use mariod_engine::{Keys, Level, Status, World};

use crate::{Animation, Point, frames::captioned_frame};

pub struct Footage<'a> {
    pub title: &'a str,
    pub level: &'a Level,
    pub keys: &'a [Keys],
    /// By index into the keys: the paths that the agent weighed, the chosen one first.
    pub considered: BTreeMap<usize, &'a [Vec<Point>]>,
}

/// The world after some keys, and the agent's response to it.
#[derive(Clone, Copy)]
pub struct Moment<'a> {
    pub world: &'a World,
    pub keys: Keys,
    pub paths: &'a [Vec<Point>],
}

impl<'a> Footage<'a> {
    pub fn new(title: &'a str, level: &'a Level, keys: &'a [Keys]) -> Self {
        Self { title, level, keys, considered: BTreeMap::new() }
    }

    /// Shows the moments that are numbered in `range`, and returns the last world that it came to. Moment 0 is
    /// before the first keys, so there is one more moment than there are keys.
    pub fn play(&self, range: Range<usize>, mut show: impl FnMut(Moment)) -> World {
        let mut world = World::start(self.level);
        for index in 0..range.end {
            let keys = self.keys.get(index).copied().filter(|_| world.status == Status::Running);
            if index >= range.start {
                let paths = self.considered.get(&index).copied().unwrap_or_default();
                show(Moment { world: &world, keys: keys.unwrap_or_default(), paths });
            }
            match keys {
                Some(keys) if index + 1 < range.end => world.tick(self.level, keys),
                _ => break,
            }
        }
        world
    }

    /// The moments in `range`, of which there must be some, at `scale` times their size.
    pub fn write_gif(&self, writer: impl Write, range: Range<usize>, scale: i32) -> io::Result<()> {
        let mut animation = Animation::new(writer, scale)?;
        let mut written = Ok(());
        self.play(range, |moment| {
            if written.is_ok() {
                written = animation.push(captioned_frame(self.title, self.level, moment));
            }
        });
        written.and_then(|()| animation.finish())
    }
}
