//! Automatic evolution.

use mariod_agents::neat::{Controller, Genome, Mutation, Neat, OUTPUTS, Population, Settings, View};
use mariod_engine::{Edition, Level, Options, Status};
use mariod_protocol::versioned::Format;
use rand::Rng;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::{GENERATIONS, Trial, random};

const FORMAT: Format = Format { kind: "training", version: 1 };
const SERIOUS_GENERATIONS: u32 = 400;
/// Training never sees a seed below this, so those are left for testing.
const FIRST_SEED: i32 = 1_000_000;
/// The fixed levels on which a generation's best genome competes to be the champion.
const EXAM_LEVELS: usize = 450;
const GENERATIONS_PER_EXAM: u32 = 5;
const FIRST_HEAT: usize = 3;
/// Against 1 for the whole distance.
const WIN_BONUS: f64 = 0.2;
const EXAM_STREAM: u64 = u64::MAX;
const FOUNDING_STREAM: u64 = u64::MAX - 1;

/// What genomes are judged on.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Course {
    /// Cells passed in a clip of one level, whose start moves.
    Clips,
    /// Whole levels, new in each generation, of these difficulties in turn.
    Levels { count: usize, difficulties: Vec<u32> },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Preset {
    Paper,
    Serious,
}

/// Everything that decides a training's result.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Plan {
    pub view: View,
    pub seed: u64,
    pub edition: Edition,
    pub options: String,
    pub course: Course,
    pub settings: Settings,
}

impl Preset {
    pub fn plan(self, view: View, seed: u64) -> Plan {
        let (course, settings) = match self {
            Self::Paper => (
                Course::Clips,
                Settings {
                    size: 9,
                    density: 1.0,
                    species: 1,
                    survival: 0.2,
                    crossover: 0.5,
                    patience: GENERATIONS,
                    mutation: Mutation::PAPER,
                },
            ),
            Self::Serious => (
                Course::Levels { count: 24, difficulties: vec![0, 1, 2] },
                Settings {
                    size: 64,
                    density: 0.6,
                    species: 2,
                    survival: 0.2,
                    crossover: 0.9,
                    patience: 40,
                    mutation: Mutation {
                        weight: 0.03,
                        step: 2.0,
                        add_node: 0.04,
                        add_link: 0.6,
                        toggle_link: 0.1,
                        recurrent: true,
                    },
                },
            ),
        };
        Plan { view, seed, edition: Edition::Y2011, options: String::new(), course, settings }
    }
}

impl Plan {
    fn check(&self) -> Result<(), String> {
        let options = Options::parse(self.edition, &self.options).map_err(|error| error.to_string())?;
        if !(2..=10_000).contains(&self.settings.size) {
            return Err("a population has 2 to 10000 genomes".into());
        }
        if let Course::Levels { count, difficulties } = &self.course {
            if !(1..=1000).contains(count) || difficulties.is_empty() {
                return Err("a generation plays 1 to 1000 levels, of at least one difficulty".into());
            }
            if options.clone().apply("-ls 0 -ld 0").as_ref() != Ok(&options) {
                return Err("whole levels get their own seeds and difficulties; leave out -ls and -ld".into());
            }
            for difficulty in difficulties {
                options.clone().apply(&format!("-ld {difficulty}")).map_err(|error| error.to_string())?;
            }
        }
        Ok(())
    }

    fn level(&self, more_options: &str) -> Level {
        let options = Options::parse(self.edition, &format!("{} {more_options}", self.options));
        Level::generate(&options.expect("the plan was checked"))
    }

    fn whole_levels(&self, count: usize, difficulties: &[u32], random: &mut impl Rng) -> Vec<Trial> {
        let trial = |difficulty| {
            Trial::whole(
                self.level(&format!("-ld {difficulty} -ls {}", random.random_range(FIRST_SEED..i32::MAX))),
            )
        };
        difficulties.iter().cycle().take(count).map(trial).collect()
    }

    fn controller(&self, genome: &Genome) -> Controller {
        Controller::new(self.view, genome.clone()).expect("the population was made for the view")
    }

    /// Each genome's fitness. All play the first few trials, and only the better half of them the next, twice as
    /// many, and so on. Those that drop out keep their order, below all that go on.
    fn race(&self, genomes: &[Genome], trials: &[Trial]) -> Vec<f64> {
        let mut runners: Vec<_> = (0..genomes.len()).map(|index| (index, 0.0)).collect();
        let (mut running, mut played) = (runners.len(), 0);
        while played < trials.len() {
            let heat = &trials[played..(2 * played).max(FIRST_HEAT).min(trials.len())];
            let share = heat.len() as f64 / (played + heat.len()) as f64;
            runners[..running]
                .par_iter_mut()
                .for_each(|(index, mean)| *mean += share * (self.judge(&genomes[*index], heat).0 - *mean));
            runners[..running].sort_by(|a, b| b.1.total_cmp(&a.1));
            (running, played) = (running.div_ceil(2), played + heat.len());
        }
        let (mut fitness, mut ceiling) = (vec![0.0; genomes.len()], f64::INFINITY);
        for (index, mean) in runners {
            ceiling = mean.min(ceiling.next_down());
            fitness[index] = ceiling;
        }
        fitness
    }

    /// The mean fitness, and the share of wins.
    fn judge(&self, genome: &Genome, trials: &[Trial]) -> (f64, f64) {
        let agent = Neat::new(&self.controller(genome));
        let play = |agent: &mut Neat, trial| self.play(agent, trial);
        // Summed in order, so that the number of threads changes nothing.
        let games: Vec<_> = trials.par_iter().with_min_len(8).map_with(agent, play).collect();
        let (fitness, wins) = games.iter().fold((0.0, 0.0), |sum, game| (sum.0 + game.0, sum.1 + game.1));
        (fitness / trials.len() as f64, wins / trials.len() as f64)
    }

    /// The fitness of one game, and 1 if it is won.
    fn play(&self, agent: &mut Neat, trial: &Trial) -> (f64, f64) {
        // How far Mario came with at least each size. It rewards avoiding harm long before that decides a game.
        let mut reach = [0.0; 3];
        let end = trial.play(agent, |_, world| reach[..=world.mario.size as usize].fill(world.mario.x));
        let wins = f64::from(end.status == Status::Won);
        if self.course == Course::Clips {
            return (trial.cells_passed(&end).into(), wins);
        }
        let length = 16.0 * f64::from(trial.level.layout().exit.column.max(1));
        (f64::from(0.6 * reach[0] + 0.2 * reach[1] + 0.2 * reach[2]) / length + WIN_BONUS * wins, wins)
    }
}

/// What one generation came to.
#[derive(Clone, Debug, Serialize)]
pub struct Progress {
    /// From 1.
    pub generation: u32,
    pub best: f64,
    pub mean: f64,
    pub species: usize,
    /// The champion's share of wins in the levels that choose it; `None` for clips.
    pub champion_wins: Option<f64>,
    pub champion_links: usize,
    pub champion_hidden_nodes: usize,
}

#[derive(Serialize, Deserialize)]
struct Champion {
    controller: Controller,
    fitness: f64,
    wins: Option<f64>,
}

/// A training that can be stored between any two generations, and goes on from there as if it had not stopped.
#[derive(Serialize, Deserialize)]
pub struct Training {
    plan: Plan,
    generations: u32,
    generations_done: u32,
    population: Population,
    champion: Option<Champion>,
    #[serde(skip)]
    exam: Vec<Trial>,
}

impl Training {
    pub fn new(plan: Plan) -> Result<Self, String> {
        plan.check()?;
        let (inputs, random) = (plan.view.inputs(), &mut random(plan.seed, FOUNDING_STREAM));
        let population = Population::new(inputs, OUTPUTS.len() as u32, &plan.settings, random);
        let generations = if plan.course == Course::Clips { GENERATIONS } else { SERIOUS_GENERATIONS };
        Ok(Self { plan, generations, generations_done: 0, population, champion: None, exam: Vec::new() })
    }

    pub fn from_json(text: &str) -> Result<Self, String> {
        let training: Self = FORMAT.read(text)?;
        let (plan, genomes) = (&training.plan, training.population.genomes());
        plan.check()?;
        genomes.iter().try_for_each(|genome| Controller::new(plan.view, genome.clone()).map(drop))?;
        if genomes.len() != plan.settings.size {
            return Err("the training file is damaged: its population has the wrong size".into());
        }
        Ok(training)
    }

    pub fn to_json(&self) -> String {
        FORMAT.write(self)
    }

    /// Changes the number of generations that it is meant to run for, if one is given.
    pub fn aim_for(&mut self, generations: Option<u32>) {
        self.generations = generations.unwrap_or(self.generations);
    }

    pub fn generations(&self) -> u32 {
        self.generations
    }

    pub fn generations_done(&self) -> u32 {
        self.generations_done
    }

    /// For clips, the last generation's best. For whole levels, the best ever on a fixed set of them.
    pub fn champion(&self) -> Option<&Controller> {
        self.champion.as_ref().map(|champion| &champion.controller)
    }

    /// Judges one generation on all of rayon's threads, and breeds the next.
    pub fn step(&mut self) -> Progress {
        let (plan, genomes) = (&self.plan, self.population.genomes());
        let random = &mut random(plan.seed, self.generations_done.into());
        let trials = match &plan.course {
            Course::Clips => vec![Trial::moving_clip(&plan.level(""), self.generations_done)],
            Course::Levels { count, difficulties } => plan.whole_levels(*count, difficulties, random),
        };
        let fitness = plan.race(genomes, &trials);
        let judged = genomes.iter().zip(fitness.iter().copied());
        let (leader, best) =
            judged.rev().max_by(|a, b| a.1.total_cmp(&b.1)).expect("a population has genomes");
        let controller = plan.controller(leader);
        match &plan.course {
            Course::Clips => self.champion = Some(Champion { controller, fitness: best, wins: None }),
            Course::Levels { difficulties, .. }
                if self.champion.is_none()
                    || (self.generations_done + 1).is_multiple_of(GENERATIONS_PER_EXAM) =>
            {
                if self.exam.is_empty() {
                    self.exam = plan.whole_levels(
                        EXAM_LEVELS,
                        difficulties,
                        &mut super::random(plan.seed, EXAM_STREAM),
                    );
                }
                let (fitness, wins) = plan.judge(leader, &self.exam);
                if self.champion.as_ref().is_none_or(|champion| fitness > champion.fitness) {
                    self.champion = Some(Champion { controller, fitness, wins: Some(wins) });
                }
            }
            Course::Levels { .. } => {}
        }

        self.population.advance(&fitness, &plan.settings, random);
        self.generations_done += 1;
        let champion = self.champion.as_ref().expect("a generation has been judged");
        Progress {
            generation: self.generations_done,
            best,
            mean: fitness.iter().sum::<f64>() / fitness.len() as f64,
            species: self.population.species_count(),
            champion_wins: champion.wins,
            champion_links: champion.controller.genome().enabled_links().count(),
            champion_hidden_nodes: champion.controller.genome().hidden().len(),
        }
    }
}
