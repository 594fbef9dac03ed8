//! The alphabet of level files.

use crate::{
    Kind,
    tile::{self, *},
};

pub const NOTHING: u8 = b'-';
pub const START: u8 = b'M';
pub const EXIT: u8 = b'F';

/// Symbols that stand for one tile. A tile is written as its first.
const TILES: [(u8, u8); 20] = [
    (b'X', GROUND_TOP),
    (b'#', STONE),
    (b'D', SPENT_BLOCK),
    (b'S', BRICK),
    (b'C', COIN_BRICK),
    (b'U', POWER_UP_BRICK),
    (b'Q', COIN_BLOCK),
    (b'!', COIN_BLOCK),
    (b'?', POWER_UP_BLOCK),
    (b'@', POWER_UP_BLOCK),
    (b'2', HIDDEN_COIN_BLOCK),
    (b'1', HIDDEN_COIN_BLOCK),
    (b'L', COIN_BRICK),
    (b'o', COIN),
    (b'B', CANNON_BARREL),
    (b'<', TUBE_MOUTH_LEFT),
    (b'>', TUBE_MOUTH_RIGHT),
    (b'[', TUBE_SHAFT_LEFT),
    (b']', TUBE_SHAFT_RIGHT),
    (b'H', LADDER),
];
/// Symbols whose tile depends on their neighbours.
const SHAPED: &[u8] = b"%|*btT";

const CREATURES: [(u8, Kind); 10] = [
    (b'g', Kind::Goomba),
    (b'E', Kind::Goomba),
    (b'k', Kind::GreenKoopa),
    (b'r', Kind::RedKoopa),
    (b'y', Kind::Spiky),
    (b'G', Kind::WingedGoomba),
    (b'K', Kind::WingedGreenKoopa),
    (b'R', Kind::WingedRedKoopa),
    (b'Y', Kind::WingedSpiky),
    (b'W', Kind::WaveGoomba),
];

pub fn is_known(symbol: u8) -> bool {
    matches!(symbol, NOTHING | START | EXIT)
        || tile(symbol).is_some()
        || SHAPED.contains(&symbol)
        || creature(symbol).is_some()
}

/// What the 2019 format counts as a floor when it places a missing start or exit.
pub fn is_floor(symbol: u8) -> bool {
    b"X#DSCUQ!?@%B<>[]tT".contains(&symbol)
}

pub fn is_coin(symbol: u8) -> bool {
    b"Q!2Co".contains(&symbol)
}

pub fn tile(symbol: u8) -> Option<u8> {
    TILES.iter().find(|entry| entry.0 == symbol).map(|entry| entry.1)
}

pub fn creature(symbol: u8) -> Option<Kind> {
    CREATURES.iter().find(|entry| entry.0 == symbol).map(|entry| entry.1)
}

pub fn of_creature(kind: Kind) -> Option<u8> {
    CREATURES.iter().find(|entry| entry.1 == kind).map(|entry| entry.0)
}

/// The symbol for a tile and for all that look and act like it.
pub fn of_tile(id: u8) -> u8 {
    match id {
        tile::EMPTY => NOTHING,
        TUBE_MOUTH_LEFT | TUBE_MOUTH_RIGHT | TUBE_SHAFT_LEFT | TUBE_SHAFT_RIGHT => b't',
        CANNON_NECK | CANNON_POLE => b'b',
        HILL_TOP_LEFT..=HILL_TOP_RIGHT | HILL_CORNER_LEFT..=HILL_CORNER_RIGHT => b'%',
        HILL_BODY_LEFT..=HILL_BODY_RIGHT => b'|',
        STORE_BLOCK => b'Q',
        LADDER_TOP => b'H',
        EXIT_MARKER => EXIT,
        _ if tile::is_ground(id) => b'X',
        _ => TILES.iter().find(|entry| entry.1 == id).map_or(NOTHING, |entry| entry.0),
    }
}
