//! The levels of a contest, and how it is scored.

mod file;
mod named;

use std::{
    fs::File,
    io::Read,
    path::{Path, PathBuf},
    sync::Arc,
};

use mariod_daemon::build_level;
use mariod_engine::{Edition, Level, OptionError, Options};
use mariod_protocol::Refusal;
use serde::Deserialize;

pub use named::NAMES;

/// The largest suite or level file, in bytes.
const LARGEST_FILE: u64 = mariod_protocol::MAX_CLIENT_MESSAGE as u64;

#[derive(Debug, thiserror::Error)]
pub enum SuiteError {
    #[error("there is no suite or file named {0:?}; the built-in suites are {names}", names = NAMES.join(", "))]
    Unknown(String),
    #[error("{path:?}: {reason}")]
    File { path: PathBuf, reason: String },
    #[error(transparent)]
    Options(#[from] OptionError),
    #[error(
        "starting seed {seed} gives level {level} a length of {length}, which cannot be played; the nearest seed that works is {nearest}"
    )]
    UnplayableSeed { seed: i32, level: usize, length: i32, nearest: i32 },
    #[error("the suite sets some of the options `{0}` itself; its starting seed is set with --seed")]
    Overridden(String),
}

/// One level, with the options that it is played by.
#[derive(Clone, Debug, PartialEq)]
pub struct LevelSpec {
    pub edition: Edition,
    pub options: String,
    pub file: Option<Arc<LevelFile>>,
}

#[derive(Debug, PartialEq)]
pub struct LevelFile {
    pub path: PathBuf,
    pub text: String,
}

impl LevelSpec {
    /// The level that `options` generate.
    pub fn generated(edition: Edition, options: &str) -> Result<Self, OptionError> {
        Options::parse(edition, options)?;
        Ok(Self { edition, options: options.split_whitespace().collect::<Vec<_>>().join(" "), file: None })
    }

    /// The level in a file, which is checked now.
    pub fn from_file(edition: Edition, options: &str, path: &Path) -> Result<Self, SuiteError> {
        let file = LevelFile { path: path.to_owned(), text: read_text(path)? };
        let spec = Self { file: Some(Arc::new(file)), ..Self::generated(edition, options)? };
        spec.try_build()
            .map_err(|refusal| SuiteError::File { path: path.to_owned(), reason: refusal.message })?;
        Ok(spec)
    }

    fn try_build(&self) -> Result<Level, Refusal> {
        build_level(self.edition, &self.options, self.file.as_ref().map(|file| file.text.as_str()))
    }

    pub fn build(&self) -> Level {
        self.try_build().expect("a level is checked when it is specified")
    }
}

fn read_text(path: &Path) -> Result<String, SuiteError> {
    let failure = |reason: String| SuiteError::File { path: path.to_owned(), reason };
    let mut bytes = Vec::new();
    let read = File::open(path).and_then(|file| file.take(LARGEST_FILE + 1).read_to_end(&mut bytes));
    read.map_err(|error| failure(error.to_string()))?;
    if bytes.len() as u64 > LARGEST_FILE {
        return Err(failure(format!("the file is larger than the limit of {LARGEST_FILE} bytes")));
    }
    String::from_utf8(bytes)
        .map_err(|error| failure(format!("the file is not UTF-8 text; save it as that ({error})")))
}

/// The level files in a folder, by name: all its `.txt` files. Any other path stands for itself.
pub fn level_files(path: &Path) -> Result<Vec<PathBuf>, SuiteError> {
    if !path.is_dir() {
        return Ok(vec![path.to_owned()]);
    }
    let failure = |reason: String| SuiteError::File { path: path.to_owned(), reason };
    let entries = path.read_dir().and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect());
    let mut files: Vec<PathBuf> = entries.map_err(|error| failure(error.to_string()))?;
    files.retain(|file| file.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("txt")));
    files.sort();
    if files.is_empty() { Err(failure("the folder has no .txt files".into())) } else { Ok(files) }
}

/// What decides a ranking.
#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize)]
#[serde(try_from = "String")]
pub enum Scoring {
    /// Wins, then distance, then time left.
    #[default]
    Wins,
    /// The mean of the games' scores.
    MeanScore,
    /// The 2009 competition's score, then time left, kills and size.
    Competition2009,
    /// The total of the 2011 GamePlay track.
    GamePlay,
}

/// The rules that a suite file can choose.
impl TryFrom<String> for Scoring {
    type Error = &'static str;

    fn try_from(name: String) -> Result<Self, Self::Error> {
        match name.trim().to_lowercase().as_str() {
            "wins" => Ok(Self::Wins),
            "mean-score" => Ok(Self::MeanScore),
            _ => Err("the ranking is `wins` or `mean-score`"),
        }
    }
}

#[derive(Clone, Debug)]
pub struct Suite {
    pub levels: Vec<LevelSpec>,
    pub scoring: Scoring,
}

impl Suite {
    /// A built-in suite, or else the one in a TOML file. `seed` is its starting seed, and `options` are
    /// given to every level.
    pub fn load(name: &str, seed: Option<i32>, options: &str) -> Result<Self, SuiteError> {
        match named::suite(name, seed, options) {
            Some(suite) => suite,
            None if Path::new(name).is_file() => file::read(Path::new(name), seed, options),
            None => Err(SuiteError::Unknown(name.to_owned())),
        }
    }
}

/// A suite's own options with the user's, none of which may be lost.
fn combine(edition: Edition, own: &str, given: &str) -> Result<LevelSpec, SuiteError> {
    let combined = format!("{own} {given}");
    if Options::parse(edition, &combined)? != Options::parse(edition, &format!("{given} {own}"))? {
        return Err(SuiteError::Overridden(given.to_owned()));
    }
    Ok(LevelSpec::generated(edition, &combined)?)
}
