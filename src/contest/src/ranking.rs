//! From games to a ranking.

use std::collections::BTreeMap;

use mariod_protocol::{GameResult, Outcome, Tally};

use crate::{GameRecord, suite::Scoring};

/// The original does not sum green mushrooms, and scores the placeholder −42 in their place.
const GAMEPLAY_PLACEHOLDER: i32 = -42 * Tally::GREEN_MUSHROOM_POINTS;
const LEVELS_PER_DIFFICULTY: usize = 10;

/// One entrant's totals.
#[derive(Clone, Debug, PartialEq)]
pub struct Standing {
    /// From 1. Entrants that tie share a place.
    pub place: usize,
    pub entrant: usize,
    /// The suite's own score, if it has one.
    pub score: Option<f64>,
    pub games: usize,
    pub outcomes: BTreeMap<Outcome, usize>,
    pub mean_distance: f64,
    pub time_left: i64,
    pub kills: i64,
    pub size: i64,
    pub missed_ticks: i64,
    pub mean_answer_us: f64,
    pub longest_answer_us: u32,
}

impl Standing {
    pub fn wins(&self) -> usize {
        self.outcomes.get(&Outcome::Won).copied().unwrap_or(0)
    }

    fn new(entrant: usize, games: &[&GameResult], scoring: Scoring) -> Self {
        let sum = |of: fn(&GameResult) -> f64| games.iter().map(|game| of(game)).sum::<f64>();
        let mut outcomes = BTreeMap::new();
        games.iter().for_each(|game| *outcomes.entry(game.outcome).or_default() += 1);
        let answers = sum(|game| game.answer_times.count.into()).max(1.0);
        Self {
            place: 0,
            entrant,
            score: score(games, scoring),
            games: games.len(),
            outcomes,
            mean_distance: sum(|game| game.tally.distance.into()) / games.len() as f64,
            time_left: sum(|game| game.tally.time_left.into()) as i64,
            kills: sum(|game| game.tally.kills.total.into()) as i64,
            size: sum(|game| (game.tally.size as u8).into()) as i64,
            missed_ticks: sum(|game| game.missed_ticks.into()) as i64,
            mean_answer_us: sum(|game| game.answer_times.mean_us * f64::from(game.answer_times.count))
                / answers,
            longest_answer_us: games.iter().map(|game| game.answer_times.max_us).max().unwrap_or(0),
        }
    }

    /// What is compared, most important first; more is better.
    fn merits(&self, scoring: Scoring) -> [f64; 4] {
        let (score, time_left) = (self.score.unwrap_or(0.0), self.time_left as f64);
        match scoring {
            Scoring::Wins => [self.wins() as f64, self.mean_distance, time_left, 0.0],
            Scoring::Competition2009 => [score, time_left, self.kills as f64, self.size as f64],
            Scoring::MeanScore | Scoring::GamePlay => [score, 0.0, 0.0, 0.0],
        }
    }
}

/// The sums run in the original's order and types, so that they match it to the last digit.
fn score(games: &[&GameResult], scoring: Scoring) -> Option<f64> {
    let total = |games: &[&GameResult]| games.iter().map(|game| game.score).sum::<f64>();
    match scoring {
        Scoring::Wins => None,
        Scoring::MeanScore => Some(total(games) / games.len() as f64),
        Scoring::Competition2009 => Some(
            games
                .chunks(LEVELS_PER_DIFFICULTY)
                .map(|games| total(games) / LEVELS_PER_DIFFICULTY as f64)
                .sum(),
        ),
        Scoring::GamePlay => {
            let counted = |tally: &Tally| {
                tally
                    .weighted_score()
                    .wrapping_sub(Tally::GREEN_MUSHROOM_POINTS * tally.green_mushrooms as i32)
            };
            Some(
                games
                    .iter()
                    .map(|game| counted(&game.tally))
                    .fold(GAMEPLAY_PLACEHOLDER, i32::wrapping_add)
                    .into(),
            )
        }
    }
}

/// The best first.
pub fn rank(records: &[GameRecord], scoring: Scoring) -> Vec<Standing> {
    let mut records: Vec<_> = records.iter().collect();
    records.sort_by_key(|record| (record.entrant, record.level));
    let standing = |records: &[&GameRecord]| {
        Standing::new(
            records[0].entrant,
            &records.iter().map(|record| &record.result).collect::<Vec<_>>(),
            scoring,
        )
    };
    let mut standings: Vec<_> = records.chunk_by(|a, b| a.entrant == b.entrant).map(standing).collect();
    standings.sort_by(|a, b| b.merits(scoring).partial_cmp(&a.merits(scoring)).expect("merits are numbers"));
    let mut place = 1;
    for tied in standings.chunk_by_mut(|a, b| a.merits(scoring) == b.merits(scoring)) {
        tied.iter_mut().for_each(|standing| standing.place = place);
        place += tied.len();
    }
    standings
}
