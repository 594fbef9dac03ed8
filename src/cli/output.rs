//! Output that several subcommands share.

use std::{
    collections::BTreeMap,
    io::{self, Write},
    iter::repeat_n,
};

use indicatif::{ProgressBar, ProgressStyle};
use mariod_contest::suite::LevelSpec;
use mariod_protocol::{Clock, Edition, GameResult, Outcome, Size};
use serde::Serialize;
use unicode_width::UnicodeWidthStr;

/// Text from outside with its control characters spelled out, so that a terminal only shows it.
pub fn plain(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    for character in text.chars() {
        if character.is_control() { shown.extend(character.escape_debug()) } else { shown.push(character) }
    }
    shown
}

pub fn plain_lines(text: &str) -> String {
    text.lines().map(plain).collect::<Vec<_>>().join("\n")
}

pub fn print_json(value: &impl Serialize) -> io::Result<()> {
    writeln!(io::stdout(), "{}", serde_json::to_string(value)?)
}

/// Rows of plain text under headings, each with whether its column holds numbers.
pub fn table(headings: &[(&str, bool)], rows: impl Iterator<Item = Vec<String>>) -> String {
    let head = headings.iter().map(|(heading, _)| (*heading).to_owned()).collect();
    let rows: Vec<Vec<_>> = std::iter::once(head)
        .chain(rows.map(|row| row.into_iter().map(|cell| plain(&cell)).collect()))
        .collect();
    let width =
        |column| rows.iter().filter_map(|row| row.get(column)).map(|cell: &String| cell.width()).max();
    let widths: Vec<_> = (0..headings.len()).filter_map(width).collect();
    let mut table = String::new();
    for row in &rows {
        for ((cell, width), &(_, is_number)) in row.iter().zip(&widths).zip(headings) {
            let room = width - cell.width();
            let (before, after) = if is_number { (room, 0) } else { (0, room) };
            table.extend(repeat_n(' ', before + 1));
            table += cell;
            table.extend(repeat_n(' ', after + 1));
        }
        table.truncate(table.trim_end_matches(' ').len());
        table.push('\n');
    }
    table.pop();
    table
}

/// A bar on standard error, if that is a terminal.
pub fn progress_bar(length: usize) -> ProgressBar {
    let style = ProgressStyle::with_template("{bar:30} {pos}/{len} {wide_msg}").expect("a valid template");
    ProgressBar::new(length as u64).with_style(style)
}

/// Hands on numbered items in order, however they arrive.
pub struct InOrder<T> {
    next: usize,
    waiting: BTreeMap<usize, T>,
}

impl<T> InOrder<T> {
    pub fn new() -> Self {
        Self { next: 0, waiting: BTreeMap::new() }
    }

    /// Takes an item, and returns those whose turn has come.
    pub fn push(&mut self, number: usize, item: T) -> impl Iterator<Item = T> {
        self.waiting.insert(number, item);
        std::iter::from_fn(|| self.waiting.remove(&self.next).inspect(|_| self.next += 1))
    }
}

/// How JSON output names a level.
#[derive(Serialize)]
pub struct LevelJson<'a> {
    edition: Edition,
    options: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    file: Option<String>,
}

impl<'a> From<&'a LevelSpec> for LevelJson<'a> {
    fn from(level: &'a LevelSpec) -> Self {
        let file = level.file.as_ref().map(|file| file.path.to_string_lossy().into_owned());
        Self { edition: level.edition, options: &level.options, file }
    }
}

/// How JSON output gives a game's result.
#[derive(Serialize)]
pub struct ResultJson {
    outcome: Outcome,
    distance: f64,
    time_left: i32,
    score: f64,
    ticks: u32,
    missed_ticks: u32,
    doubtful_ticks: u32,
    size: Size,
    coins: u32,
    kills: u32,
    clock: Option<Clock>,
    answers: u32,
    mean_answer_us: f64,
    max_answer_us: u32,
}

impl From<&GameResult> for ResultJson {
    fn from(result: &GameResult) -> Self {
        let GameResult { outcome, score, tally, ticks, clock, missed_ticks, doubtful_ticks, answer_times } =
            *result;
        Self {
            outcome,
            distance: tally.distance.into(),
            time_left: tally.time_left,
            score,
            ticks,
            missed_ticks,
            doubtful_ticks,
            size: tally.size,
            coins: tally.coins,
            kills: tally.kills.total,
            clock,
            answers: answer_times.count,
            mean_answer_us: answer_times.mean_us,
            max_answer_us: answer_times.max_us,
        }
    }
}

pub fn describe_result(result: &GameResult) -> String {
    let GameResult { outcome, tally, .. } = result;
    format!("{outcome} at {:.0} px with {} s left", tally.distance, tally.time_left)
}
