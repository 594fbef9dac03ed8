//! A level: what stays the same for a whole episode, indexed so that a tick never has to scan it.

mod generate;
mod layout;
mod tiling;

use std::{ops::Range, sync::OnceLock};

pub use layout::{Exit, ExitRule, Layout, MAX_HEIGHT, MAX_WIDTH, Totals};

use crate::{
    Kind, Options, Rules,
    observe::Scenery,
    tile::{self, Traits},
};

/// Marks, beside a tile's traits, a cell that has a spawn point.
const SPAWN_POINT: Traits = 128;

/// A [`Layout`] and the [`Rules`] it is played by. Any number of worlds share one.
///
/// A world records what has happened to a cell in bits called marks. Each cell owns a run of them: one if
/// its tile can change, then one if it has a spawn point, then one for each coin of its store.
#[derive(Clone, Debug)]
pub struct Level {
    pub rules: Rules,
    layout: Layout,
    /// Per cell, laid out like the layout's tiles.
    traits: Vec<Traits>,
    first_marks: Vec<u32>,
    mark_count: u32,
    /// Per column, the union of its cells' traits.
    column_traits: Vec<Traits>,
    scenery: OnceLock<Scenery>,
}

impl Level {
    /// The level that the edition's generator makes from `options`.
    pub fn generate(options: &Options) -> Self {
        Self::with_options(generate::layout(options), options)
    }

    /// `layout`, played as `options` say.
    pub fn with_options(mut layout: Layout, options: &Options) -> Self {
        layout.start = (options.start_x.unwrap_or(layout.start.0), options.start_y.unwrap_or(layout.start.1));
        Self::new(layout, Rules::new(options))
    }

    pub fn new(layout: Layout, rules: Rules) -> Self {
        let table = tile::traits_table(rules.edition);
        let mut traits: Vec<_> = layout.tiles.iter().map(|&tile| table[usize::from(tile)]).collect();
        for (traits, creature) in traits.iter_mut().zip(&layout.creatures) {
            *traits |= if creature.is_some() { SPAWN_POINT } else { 0 };
        }
        let height = layout.height() as usize;
        let column_traits: Vec<_> =
            traits.chunks_exact(height).map(|column| column.iter().fold(0, |all, one| all | one)).collect();

        let (mut first_marks, mut mark_count) = (vec![0; traits.len()], 0);
        let mut stores = layout.stores.iter().peekable();
        for (column, _) in
            (0..).zip(&column_traits).filter(|(_, all)| *all & (tile::CHANGEABLE | SPAWN_POINT) != 0)
        {
            let cells = column as usize * height..(column as usize + 1) * height;
            for (row, (first, &traits)) in
                (0..).zip(first_marks[cells.clone()].iter_mut().zip(&traits[cells]))
            {
                *first = mark_count;
                mark_count += own_marks(traits);
                while let Some((cell, &coins)) = stores.next_if(|(cell, _)| **cell <= (column, row)) {
                    mark_count += if *cell == (column, row) { coins.into() } else { 0 };
                }
            }
        }
        Self { rules, layout, traits, first_marks, mark_count, column_traits, scenery: OnceLock::new() }
    }

    pub fn layout(&self) -> &Layout {
        &self.layout
    }

    /// Moves the exit. This is for a planner that maps a level while it plays.
    pub fn set_exit(&mut self, exit: Exit) {
        self.layout.exit = exit;
    }

    /// Rewrites a cell, which every world then sees as untouched. This too is for a planner's own map.
    pub fn set_tile(&mut self, column: i32, row: i32, tile: u8) {
        let Some(index) = self.layout.index(column, row) else { return };
        self.layout.tiles[index] = tile;
        self.layout.set_store(column, row, 0);
        let traits = tile::traits(tile, self.rules.edition) | (self.traits[index] & SPAWN_POINT);
        self.traits[index] = traits;
        self.column_traits[column as usize] |= traits;
        self.first_marks[index] = self.mark_count;
        self.mark_count += own_marks(traits);
        self.scenery.take();
    }

    /// The traits of a cell's original tile.
    #[inline]
    pub fn traits(&self, column: i32, row: i32) -> Traits {
        self.layout.nearest_index(column, row).map_or(0, |index| self.traits[index]) & !SPAWN_POINT
    }

    #[inline]
    pub(crate) fn has_cannon(&self, column: i32) -> bool {
        self.column_traits[column.min(self.layout.width() - 1).max(0) as usize] & tile::CANNON != 0
    }

    pub(crate) fn has_changeable(&self, column: i32) -> bool {
        self.column_traits[column as usize] & tile::CHANGEABLE != 0
    }

    #[inline]
    pub(crate) fn has_spawn_point(&self, column: i32) -> bool {
        self.column_traits.get(column as usize).is_some_and(|traits| traits & SPAWN_POINT != 0)
    }

    /// The mark that says that a changeable cell has changed.
    #[inline]
    pub(crate) fn changed_mark(&self, column: i32, row: i32) -> Option<u32> {
        let index = self.layout.nearest_index(column, row)?;
        (self.traits[index] & tile::CHANGEABLE != 0).then(|| self.first_marks[index])
    }

    /// A cell's spawn point, and the mark that says that it is retired.
    #[inline]
    pub(crate) fn spawn_point(&self, column: i32, row: i32) -> Option<(Kind, u32)> {
        let index = self.layout.index(column, row)?;
        let kind = self.layout.creatures[index]?;
        Some((kind, self.first_marks[index] + own_marks(self.traits[index]) - 1))
    }

    /// The marks that count the coins taken from a block's store.
    pub(crate) fn store_marks(&self, column: i32, row: i32) -> Range<u32> {
        let Some(index) = self.layout.index(column, row) else { return 0..0 };
        let first = self.first_marks[index] + own_marks(self.traits[index]);
        first..first + u32::from(self.layout.store(column, row))
    }

    pub(crate) fn scenery(&self) -> &Scenery {
        self.scenery.get_or_init(|| Scenery::new(self))
    }
}

fn own_marks(traits: Traits) -> u32 {
    u32::from(traits & tile::CHANGEABLE != 0) + u32::from(traits & SPAWN_POINT != 0)
}
