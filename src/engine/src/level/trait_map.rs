//! The traits of every cell, laid out so that one load reads several rows of a column.

use super::Layout;
use crate::{
    Edition,
    tile::{self, Traits},
};

/// The most rows in a strip.
const STRIP: usize = 4;

/// The original traits of four cells, one above the other. A look at one settles most moves.
#[derive(Clone, Copy)]
pub(crate) struct Strip(u32);

impl Strip {
    /// Far outside the level: anything may be there, so nothing is settled.
    const UNKNOWN: Self = Self(u32::from_le_bytes([!tile::FIRM; STRIP]));

    /// Whether no cell down to the `last`, counting from 0, has any of `traits`.
    #[inline(always)]
    pub fn lacks(self, traits: Traits, last: i32) -> bool {
        (self.0 & u32::from_le_bytes([traits; STRIP])).wrapping_shl((24 - 8 * last) as u32) == 0
    }

    #[inline(always)]
    pub fn is_firm(self, cell: i32) -> bool {
        self.0.wrapping_shr(8 * cell as u32) as Traits & tile::FIRM != 0
    }

    /// What either strip has.
    #[inline(always)]
    pub fn or(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

/// Column after column. Each has empty cells above it and its bottom cell repeated below.
#[derive(Clone, Debug)]
pub(super) struct TraitMap {
    cells: Vec<Traits>,
    last_column: i32,
    last_row: i32,
    stride: u32,
}

impl TraitMap {
    pub fn new(layout: &Layout, edition: Edition) -> Self {
        let (table, height) = (tile::traits_table(edition), layout.height() as usize);
        let stride = STRIP + height + STRIP;
        let mut cells = vec![0; layout.width() as usize * stride];
        for (column, tiles) in cells.chunks_exact_mut(stride).zip(layout.tiles.chunks_exact(height)) {
            let (inside, below) = column[STRIP..].split_at_mut(height);
            inside.iter_mut().zip(tiles).for_each(|(traits, &tile)| *traits = table[usize::from(tile)]);
            below[..STRIP].fill(inside[height - 1]);
        }
        Self { cells, last_column: layout.width() - 1, last_row: layout.height() - 1, stride: stride as u32 }
    }

    #[inline(always)]
    fn index(&self, column: i32, row: i32) -> usize {
        let row = (row.min(self.last_row) + STRIP as i32).max(0);
        column.min(self.last_column).max(0) as usize * self.stride as usize + row as usize
    }

    #[inline(always)]
    pub fn get(&self, column: i32, row: i32) -> Traits {
        self.cells[self.index(column, row)]
    }

    #[inline(always)]
    pub fn strip(&self, column: i32, top: i32) -> Strip {
        // A column outside the level fails the bounds check, and needs no test of its own.
        let row = (top + STRIP as i32) as u32 as usize;
        let index = column as u32 as usize * self.stride as usize + row;
        match self.cells.get(index..index + STRIP) {
            Some(&[a, b, c, d]) if row + STRIP <= self.stride as usize => {
                Strip(u32::from_le_bytes([a, b, c, d]))
            }
            _ => Strip::UNKNOWN,
        }
    }

    /// The cells of a column inside the level.
    pub fn column(&self, column: i32) -> &[Traits] {
        &self.cells[self.index(column, 0)..=self.index(column, self.last_row)]
    }

    pub fn set(&mut self, column: i32, row: i32, traits: Traits) {
        let index = self.index(column, row);
        self.cells[index..index + if row == self.last_row { 1 + STRIP } else { 1 }].fill(traits);
    }
}
