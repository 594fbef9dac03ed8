use clap::{ValueEnum, value_parser};
use serde::Serialize;

use super::Actions;

/// How the first generation's genes are drawn.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, ValueEnum)]
#[serde(rename_all = "kebab-case")]
pub enum Start {
    /// Any action
    Random,
    /// Running right, with or without jumping
    Guided,
    /// One or the other, gene by gene
    Hybrid,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub enum Crossover {
    /// At any gene
    OnePoint,
    /// At a gene where both parents were at nearly the same place
    SamePlace,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub enum Mutation {
    /// Of any gene
    Uniform,
    /// Of the last genes played, at least one of them
    Window,
}

/// The algorithm's parameters. The defaults are the paper's best.
#[derive(Clone, Debug, PartialEq, clap::Args)]
#[group(skip)]
pub struct Settings {
    /// The paper's stage, which sets the defaults of the next five
    #[arg(long, default_value_t = Self::BEST.stage, value_parser = value_parser!(u8).range(1..=2), value_name = "1|2")]
    pub stage: u8,
    /// The set of actions [stage 1: 11, stage 2: 22]
    #[arg(long)]
    pub actions: Option<Actions>,
    /// The first generation [stage 1: random, stage 2: hybrid]
    #[arg(long)]
    pub start: Option<Start>,
    /// Where parents are crossed [stage 1: one-point, stage 2: same-place]
    #[arg(long)]
    pub crossover: Option<Crossover>,
    /// Which genes may mutate [stage 1: uniform, stage 2: window]
    #[arg(long)]
    pub mutation: Option<Mutation>,
    /// How many of the best go on unchanged [stage 1: 0, stage 2: 1]
    #[arg(long, value_name = "N")]
    pub elite: Option<u16>,
    /// Individuals in a generation (P)
    #[arg(long, default_value_t = Self::BEST.population, value_parser = value_parser!(u16).range(2..=10_000), value_name = "N")]
    pub population: u16,
    /// Genes in an individual
    #[arg(long, default_value_t = Self::BEST.genes, value_parser = value_parser!(u16).range(1..), value_name = "N")]
    pub genes: u16,
    /// Ticks for which each gene's keys are held (g)
    #[arg(long, default_value_t = Self::BEST.granularity, value_parser = value_parser!(u16).range(1..=1000), value_name = "TICKS")]
    pub granularity: u16,
    /// The share of the population in a tournament, which has at least three (Ts)
    #[arg(long, default_value_t = Self::BEST.tournament, value_parser = share, value_name = "SHARE")]
    pub tournament: f64,
    /// The chance that two parents are crossed (C)
    #[arg(long, default_value_t = Self::BEST.crossover_rate, value_parser = share, value_name = "P")]
    pub crossover_rate: f64,
    /// The chance that a gene mutates (M)
    #[arg(long, default_value_t = Self::BEST.mutation_rate, value_parser = share, value_name = "P")]
    pub mutation_rate: f64,
    /// How near "the same place" is (Δ)
    #[arg(long, default_value_t = Self::BEST.nearness, value_name = "PIXELS")]
    pub nearness: u16,
    /// Genes in the mutation window at first, and after each gain (w0)
    #[arg(long, default_value_t = Self::BEST.window, value_parser = value_parser!(u16).range(1..), value_name = "N")]
    pub window: u16,
    /// Generations without a gain after which the window doubles (W)
    #[arg(long, default_value_t = Self::BEST.patience, value_parser = value_parser!(u16).range(1..), value_name = "N")]
    pub patience: u16,
    /// The seed of its random choices
    #[arg(long, default_value_t = Self::BEST.seed, value_name = "N")]
    pub seed: u64,
}

impl Settings {
    pub const BEST: Self = Self {
        stage: 2,
        actions: None,
        start: None,
        crossover: None,
        mutation: None,
        elite: None,
        population: 50,
        genes: 3000,
        granularity: 5,
        tournament: 0.15,
        crossover_rate: 0.3,
        mutation_rate: 0.01,
        nearness: 16,
        window: 2,
        patience: 2,
        seed: 0,
    };

    fn by_stage<T>(&self, given: Option<T>, first: T, second: T) -> T {
        given.unwrap_or(if self.stage == 1 { first } else { second })
    }

    pub fn actions(&self) -> Actions {
        self.by_stage(self.actions, Actions::Running, Actions::All)
    }

    pub fn start(&self) -> Start {
        self.by_stage(self.start, Start::Random, Start::Hybrid)
    }

    pub fn crossover(&self) -> Crossover {
        self.by_stage(self.crossover, Crossover::OnePoint, Crossover::SamePlace)
    }

    pub fn mutation(&self) -> Mutation {
        self.by_stage(self.mutation, Mutation::Uniform, Mutation::Window)
    }

    pub fn elite(&self) -> u16 {
        self.by_stage(self.elite, 0, 1)
    }

    pub fn tournament_size(&self) -> usize {
        ((self.tournament * f64::from(self.population)).round() as usize).max(3)
    }

    /// What no single flag's range rules out.
    pub fn check(&self) -> Result<(), String> {
        let (elite, population) = (self.elite(), self.population);
        if elite >= population {
            return Err(format!(
                "an elite of {elite} leaves no room for children in a population of {population}"
            ));
        }
        Ok(())
    }
}

fn share(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|share| (0.0..=1.0).contains(share)).ok_or("it must be a number from 0 to 1")
}
