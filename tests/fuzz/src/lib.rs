//! Each parser that mariod has of its own, as a function of arbitrary bytes that must not panic.
//!
//! What a parser accepts is also played, since that is where a value that it should have refused does its harm.
//! `cases` has a folder of inputs for each: the fuzzer starts from them, and a test runs them.

mod files;
mod wire;

/// Returns whether the bytes were accepted.
pub type Parser = fn(&[u8]) -> bool;

pub const PARSERS: [(&str, Parser); 7] = [
    ("bincode", wire::bincode),
    ("classic", wire::classic),
    ("genome", files::genome),
    ("json", wire::json),
    ("level", files::level),
    ("options", files::options),
    ("replay", files::replay),
];

#[test]
fn every_kept_case_is_refused_if_its_name_says_so_and_otherwise_accepted() {
    for (name, parser) in PARSERS {
        let cases: Vec<_> = std::fs::read_dir(format!("cases/{name}")).unwrap().map(Result::unwrap).collect();
        assert!(!cases.is_empty(), "{name}");
        for case in cases {
            let is_bad = case.file_name().to_string_lossy().starts_with("refused-");
            assert_eq!(parser(&std::fs::read(case.path()).unwrap()), !is_bad, "{:?}", case.path());
        }
    }
}
