//! The grid of a level file, with the meaning that the 2019 format gives it.

use super::{LevelFileError, symbols};
use crate::{
    Exit, ExitRule, Kind, Layout,
    level::{MAX_HEIGHT, MAX_WIDTH},
    tile,
};

/// How many rows the flag pole clears above the exit.
const POLE_HEIGHT: i32 = 11;

pub(super) struct Symbols<'a> {
    rows: Vec<&'a [u8]>,
    width: i32,
}

impl<'a> Symbols<'a> {
    /// Takes numbered lines. Blank ones around the grid are skipped, and short rows end in empty cells.
    pub fn parse(lines: impl Iterator<Item = (usize, &'a str)>) -> Result<Self, LevelFileError> {
        let (mut rows, mut blank_line) = (Vec::new(), None);
        for (line, text) in lines {
            let bad_line = |line, reason| Err(LevelFileError::BadLine { line, reason });
            if text.is_empty() {
                blank_line = blank_line.or(Some(line)).filter(|_| !rows.is_empty());
                continue;
            }
            if let Some(line) = blank_line {
                return bad_line(
                    line,
                    "a blank line inside the grid; delete it, or write `-` for an empty row".into(),
                );
            }
            let is_stray = |character: char| !u8::try_from(character).is_ok_and(symbols::is_known);
            if let Some((column, character)) =
                (1..).zip(text.chars()).find(|&(_, character)| is_stray(character))
            {
                return Err(LevelFileError::StrayCharacter { line, column, character });
            }
            if text.len() > MAX_WIDTH as usize || rows.len() == MAX_HEIGHT as usize {
                return bad_line(
                    line,
                    format!("a level has at most {MAX_WIDTH} columns and {MAX_HEIGHT} rows"),
                );
            }
            rows.push(text.as_bytes());
        }
        let width = rows.iter().map(|row| row.len() as i32).max().ok_or(LevelFileError::Empty)?;
        Ok(Self { rows, width })
    }

    pub fn get(&self, column: i32, row: i32) -> u8 {
        self.rows
            .get(row as usize)
            .and_then(|row| row.get(column as usize))
            .copied()
            .unwrap_or(symbols::NOTHING)
    }

    /// The last cell in reading order that holds `symbol`.
    pub fn find(&self, symbol: u8) -> Option<(i32, i32)> {
        let in_row = |(row, cells): (usize, &&[u8])| {
            Some((cells.iter().rposition(|&s| s == symbol)? as i32, row as i32))
        };
        self.rows.iter().enumerate().rev().find_map(in_row)
    }

    /// The first open cell above a column's lowest floor, or −1.
    fn standing_row(&self, column: i32) -> i32 {
        let is_floor = |&row: &i32| symbols::is_floor(self.get(column, row));
        (0..self.rows.len() as i32)
            .rev()
            .skip_while(|row| !is_floor(row))
            .find(|row| !is_floor(row))
            .unwrap_or(-1)
    }

    /// The tiles and creatures alone.
    pub fn cells(&self) -> Layout {
        let mut layout = Layout::new(self.width, self.rows.len() as i32);
        for (column, row) in layout.cells() {
            let symbol = self.get(column, row);
            if symbol != symbols::NOTHING {
                let tile = self.tile(&layout, column, row);
                let has_plant =
                    symbol == b'T' && tile == tile::TUBE_MOUTH_LEFT && self.is_tube(column + 1, row);
                let creature = if has_plant { Some(Kind::Plant) } else { symbols::creature(symbol) };
                layout.set_tile(column, row, tile);
                layout.set_creature(column, row, creature);
                layout.totals.coins += u32::from(symbols::is_coin(symbol));
                layout.totals.hidden_blocks += u32::from(tile == tile::HIDDEN_COIN_BLOCK);
                layout.totals.creatures += u32::from(creature.is_some());
            }
        }
        let (column, row) = self.find(symbols::START).unwrap_or_else(|| (0, self.standing_row(0)));
        layout.start = (16 * column + 8, 16 * row + 15);
        let (column, row) =
            self.find(symbols::EXIT).unwrap_or_else(|| (self.width - 1, self.standing_row(self.width - 1)));
        layout.exit = Exit { column, row, rule: ExitRule::AnyHeight };
        layout
    }

    fn is_tube(&self, column: i32, row: i32) -> bool {
        matches!(self.get(column, row), b't' | b'T')
    }

    /// `so_far` has the tiles of the columns to the left.
    fn tile(&self, so_far: &Layout, column: i32, row: i32) -> u8 {
        let symbol = self.get(column, row);
        let is_like = |right, down| self.get(column + right, row + down) == symbol;
        let side = || match (is_like(-1, 0), is_like(1, 0)) {
            (false, true) => 0,
            (true, false) => 2,
            _ => 1,
        };
        match symbol {
            b'%' => tile::HILL_TOP_LEFT + side(),
            b'|' => tile::HILL_BODY_LEFT + side(),
            b'*' => {
                let cannon_cells_above = usize::from(is_like(0, -1)) + usize::from(is_like(0, -2));
                [tile::CANNON_BARREL, tile::CANNON_NECK, tile::CANNON_POLE][cannon_cells_above]
            }
            b'b' if self.get(column, row - 2) == b'B' => tile::CANNON_POLE,
            b'b' => tile::CANNON_NECK,
            b'H' if !is_like(0, -1) => tile::LADDER_TOP,
            b't' | b'T' => {
                let is_right = column > 0
                    && matches!(so_far.tile(column - 1, row), tile::TUBE_MOUTH_LEFT | tile::TUBE_SHAFT_LEFT);
                u8::from(is_right)
                    + if self.is_tube(column, row - 1) {
                        tile::TUBE_SHAFT_LEFT
                    } else {
                        tile::TUBE_MOUTH_LEFT
                    }
            }
            _ => symbols::tile(symbol).unwrap_or(tile::EMPTY),
        }
    }
}

/// The flag pole replaces whatever stands in the exit's column.
pub(super) fn raise_flag_pole(layout: &mut Layout) {
    let Exit { column, row, .. } = layout.exit;
    layout.fill(column..column + 1, (row - POLE_HEIGHT).max(1)..row + 1, tile::EMPTY);
    layout.set_tile(column, row, tile::EXIT_MARKER);
}
