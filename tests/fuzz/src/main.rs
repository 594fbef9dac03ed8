//! libFuzzer on the parser that the variable `PARSER` names.

#![no_main]

use std::sync::LazyLock;

use mariod_fuzz::{PARSERS, Parser};

static CHOSEN: LazyLock<Parser> = LazyLock::new(|| {
    let wanted = std::env::var("PARSER").unwrap_or_default();
    let found = PARSERS.into_iter().find(|(name, _)| *name == wanted);
    found.unwrap_or_else(|| panic!("PARSER is one of {:?}", PARSERS.map(|(name, _)| name))).1
});

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    CHOSEN(bytes);
});
