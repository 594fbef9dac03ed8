//! The plain content of a level, as generators and level files give it.

use std::{collections::BTreeMap, ops::Range};

use serde::{Deserialize, Serialize};

use crate::{Kind, tile};

pub const MAX_WIDTH: i32 = 20_000;
pub const MAX_HEIGHT: i32 = 256;

/// How an exit is reached.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ExitRule {
    /// By passing the left edge of its column, at any height: 2009, and level files.
    AnyHeight,
    /// By beginning a tick in or past its column, no lower than its row: 2011.
    AtOrAbove,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Exit {
    pub column: i32,
    pub row: i32,
    pub rule: ExitRule,
}

/// What the 2011 generator tried to place, which is not always what the level ends up holding.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Totals {
    pub coins: u32,
    pub hidden_blocks: u32,
    pub creatures: u32,
}

/// A grid of cells, each with a tile, perhaps a creature waiting to appear, and perhaps a coin store.
/// Writing outside the grid does nothing.
#[derive(Clone, Debug, PartialEq)]
pub struct Layout {
    width: i32,
    height: i32,
    /// Column after column, each from the top; `creatures` likewise.
    pub(super) tiles: Vec<u8>,
    pub(super) creatures: Vec<Option<Kind>>,
    pub(super) stores: BTreeMap<(i32, i32), u8>,
    /// Mario's position in pixels.
    pub start: (i32, i32),
    pub exit: Exit,
    pub totals: Totals,
}

impl Layout {
    /// An empty grid of at least one cell, with the exit in its last column.
    pub fn new(width: i32, height: i32) -> Self {
        let (width, height) = (width.max(1), height.max(1));
        let cells = width as usize * height as usize;
        Self {
            width,
            height,
            tiles: vec![tile::EMPTY; cells],
            creatures: vec![None; cells],
            stores: BTreeMap::new(),
            start: (32, 0),
            exit: Exit { column: width - 1, row: 0, rule: ExitRule::AnyHeight },
            totals: Totals::default(),
        }
    }

    pub fn width(&self) -> i32 {
        self.width
    }

    pub fn height(&self) -> i32 {
        self.height
    }

    pub fn cell_count(&self) -> usize {
        self.tiles.len()
    }

    /// Every (column, row), column after column.
    pub fn cells(&self) -> impl Iterator<Item = (i32, i32)> + use<> {
        let height = self.height;
        (0..self.width).flat_map(move |column| (0..height).map(move |row| (column, row)))
    }

    pub fn contains(&self, column: i32, row: i32) -> bool {
        (0..self.width).contains(&column) && (0..self.height).contains(&row)
    }

    #[inline]
    pub(super) fn index(&self, column: i32, row: i32) -> Option<usize> {
        self.contains(column, row).then(|| (column * self.height + row) as usize)
    }

    /// Where a cell's content comes from: none above the grid, else the nearest cell inside it.
    #[inline]
    pub(super) fn nearest_index(&self, column: i32, row: i32) -> Option<usize> {
        (row >= 0)
            .then(|| (column.min(self.width - 1).max(0) * self.height + row.min(self.height - 1)) as usize)
    }

    /// The tile of a cell. Rows above the grid are empty, and its other edges repeat for ever.
    #[inline]
    pub fn tile(&self, column: i32, row: i32) -> u8 {
        self.nearest_index(column, row).map_or(tile::EMPTY, |index| self.tiles[index])
    }

    /// The tiles of a row inside the grid, from the left.
    pub fn row(&self, row: i32) -> impl Iterator<Item = u8> {
        self.tiles.chunks_exact(self.height as usize).map(move |column| column[row as usize])
    }

    pub fn set_tile(&mut self, column: i32, row: i32, tile: u8) {
        if let Some(index) = self.index(column, row) {
            self.tiles[index] = tile;
        }
    }

    pub fn fill(&mut self, columns: Range<i32>, rows: Range<i32>, tile: u8) {
        let (top, end) = (rows.start.max(0), rows.end.min(self.height));
        if top < end {
            for column in columns.start.max(0)..columns.end.min(self.width) {
                let first = column * self.height;
                self.tiles[(first + top) as usize..(first + end) as usize].fill(tile);
            }
        }
    }

    pub fn creature(&self, column: i32, row: i32) -> Option<Kind> {
        self.creatures[self.index(column, row)?]
    }

    /// The first of `rows` in which a column inside the grid has a spawn point. No row may be negative.
    #[inline]
    pub(crate) fn first_creature_row(&self, column: i32, rows: Range<i32>) -> Option<i32> {
        let cell = |row: i32| (column * self.height + row.min(self.height)) as usize;
        let cells = self.creatures.get(cell(rows.start)..cell(rows.end))?;
        Some(rows.start + cells.iter().position(Option::is_some)? as i32)
    }

    /// The spawn points in a range of columns as (column, row, kind), column after column.
    pub fn creatures(&self, columns: Range<i32>) -> impl Iterator<Item = (i32, i32, Kind)> {
        let in_column = move |column| {
            (0..self.height).filter_map(move |row| Some((column, row, self.creature(column, row)?)))
        };
        columns.flat_map(in_column)
    }

    pub fn set_creature(&mut self, column: i32, row: i32, kind: Option<Kind>) {
        if let Some(index) = self.index(column, row) {
            self.creatures[index] = kind;
        }
    }

    /// Puts the exit in a cell, with its marker and the princess.
    pub(super) fn place_2011_exit(&mut self, column: i32, row: i32) {
        self.exit = Exit { column, row, rule: ExitRule::AtOrAbove };
        self.set_tile(column, row, tile::EXIT_MARKER);
        self.set_creature(column, row, Some(Kind::Princess));
    }

    /// The bumps that the cell's block pays before its own last one.
    pub fn store(&self, column: i32, row: i32) -> u8 {
        self.stores.get(&(column, row)).copied().unwrap_or(0)
    }

    pub fn set_store(&mut self, column: i32, row: i32, coins: u8) {
        if coins == 0 {
            self.stores.remove(&(column, row));
        } else if self.contains(column, row) {
            self.stores.insert((column, row), coins);
        }
    }
}
