//! Checks that several requests share.

use mariod_engine::{GridSpec, Level, Zoom};
use mariod_protocol::{ErrorCode, MAX_GRIDS, Refusal};

pub(crate) fn bad_options(reason: impl ToString) -> Refusal {
    Refusal::new(ErrorCode::BadOptions, reason)
}

pub(crate) fn forbidden(reason: &str) -> Refusal {
    Refusal::new(ErrorCode::Forbidden, reason)
}

pub(crate) fn no_lesson() -> Refusal {
    Refusal::new(ErrorCode::NoGame, "no level is being learnt; send `learn` first")
}

pub(crate) fn at_most(count: usize, limit: usize, what: &str) -> Result<(), Refusal> {
    if count <= limit {
        return Ok(());
    }
    Err(Refusal::new(ErrorCode::TooLarge, format!("that would be {count} {what}; the limit is {limit}")))
}

pub(crate) fn check_grids(grids: &[GridSpec]) -> Result<(), Refusal> {
    match grids.len() {
        ..=MAX_GRIDS => Ok(()),
        count => Err(bad_options(format!("{count} grids were asked for; the limit is {MAX_GRIDS}"))),
    }
}

/// Whether any of `grids` would give the hidden blocks away.
pub fn shows_raw_tiles(grids: &[GridSpec]) -> bool {
    use {GridSpec::*, Zoom::Raw};
    grids.iter().any(|grid| matches!(grid, Scene(Raw) | Enemies(Raw) | Merged(Raw, _) | Merged(_, Raw)))
}

pub(crate) fn check_repeat(repeat: u16) -> Result<(), Refusal> {
    if repeat == 0 { Err(bad_options("`repeat` must be at least 1")) } else { Ok(()) }
}

pub(crate) fn grid_cells(level: &Level) -> usize {
    usize::from(level.rules.grid.rows) * usize::from(level.rules.grid.columns)
}
