//! Writing level files.

use std::fmt::Write;

use super::{
    LevelFile,
    notes::{self, Note},
    symbols,
};
use crate::{Kind, Layout, Level, Options, cell, tile};

/// The level that `options` generate, as a file that reads back as exactly that level.
pub fn write(options: &Options) -> String {
    let level = Level::generate(options);
    let layout = level.layout();
    let mut text = draw(layout, true);
    let add = |text: &mut String, note: Note| writeln!(text, "{note}").expect("a string takes any text");
    add(&mut text, Note::Version(notes::VERSION));
    add(&mut text, Note::Generated { edition: options.edition, level_type: options.level_type });
    add(&mut text, Note::Start(layout.start.0, layout.start.1));
    add(&mut text, Note::Exit(layout.exit.column, layout.exit.row));
    add(&mut text, Note::Totals(layout.totals));
    if level.rules.green_mushrooms_appear {
        add(&mut text, Note::GreenMushrooms);
    }
    for (&(column, row), &coins) in &layout.stores {
        add(&mut text, Note::Store(column, row, coins));
    }

    // Whatever would not yet read back as it should gets a note of its own.
    let so_far = LevelFile::parse(&text).expect("the writer's own output").layout;
    for (column, row) in layout.cells() {
        if so_far.tile(column, row) != layout.tile(column, row) {
            add(&mut text, Note::Tile(column, row, layout.tile(column, row)));
        }
        if let Some(kind) =
            layout.creature(column, row).filter(|&kind| so_far.creature(column, row) != Some(kind))
        {
            add(&mut text, Note::Creature(column, row, kind));
        }
    }
    text
}

/// The same level in the 2019 format alone, for other tools. It loses what that format has no symbol for.
pub fn write_plain(options: &Options) -> String {
    draw(Level::generate(options).layout(), false)
}

fn draw(layout: &Layout, has_notes: bool) -> String {
    let (start, exit) = ((cell(layout.start.0 as f32), cell(layout.start.1 as f32)), layout.exit);
    // The 2009 exit is a cell of the floor, and a flag stands on top of that.
    let flag = (exit.column, exit.row - i32::from(layout.tile(exit.column, exit.row) != tile::EXIT_MARKER));
    let mut text = String::new();
    for row in 0..layout.height() {
        for column in 0..layout.width() {
            let (tile, creature) = (layout.tile(column, row), layout.creature(column, row));
            let is_whole_tube =
                tile == tile::TUBE_MOUTH_LEFT && layout.tile(column + 1, row) == tile::TUBE_MOUTH_RIGHT;
            let symbol = match symbols::of_tile(tile) {
                _ if (column, row) == flag && !has_notes => symbols::EXIT,
                symbols::NOTHING => match creature.and_then(symbols::of_creature) {
                    Some(symbol) => symbol,
                    None if (column, row) == start => symbols::START,
                    None => symbols::NOTHING,
                },
                b't' if creature == Some(Kind::Plant) && is_whole_tube => b'T',
                symbol => symbol,
            };
            text.push(match symbol {
                b'H' if !has_notes => symbols::NOTHING,
                b'W' if !has_notes => b'G',
                _ => symbol,
            } as char);
        }
        text.push('\n');
    }
    text
}
