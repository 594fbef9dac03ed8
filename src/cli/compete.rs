use std::{
    io::{self, IsTerminal, Write},
    net::SocketAddr,
    num::NonZeroUsize,
    sync::Arc,
};

use anyhow::{Context, bail, ensure};
use clap::Parser;
use comfy_table::{CellAlignment, Table, presets};
use mariod_contest::{Contest, Entrant, GameRecord, Standing, suite::Scoring};
use mariod_protocol::{Late, Outcome};
use serde::Serialize;

use crate::{
    agent::BuiltIn,
    args::{self, DaemonArgs, SuiteArgs},
    output::{self, InOrder, LevelJson, ResultJson},
    runtime,
};

#[derive(clap::Args)]
pub struct Args {
    /// A built-in agent with its flags (astar, "random --seed 7"), or NAME=COMMAND for any program, which
    /// finds the daemon in MARIOD_ADDR
    #[arg(long = "agent", required = true, num_args = 1.., value_name = "SPEC")]
    agents: Vec<String>,
    /// Replace each action with random keys with this probability, without telling the agent
    #[arg(long, default_value_t = 0.0, value_name = "P")]
    noise: f64,
    /// Games to play at once [default: one for each core but one]
    #[arg(long, value_name = "N")]
    jobs: Option<NonZeroUsize>,
    /// Allow more timed games at once than there are cores, which makes agents late through no fault of theirs
    #[arg(long)]
    oversubscribe: bool,
    /// Print one JSON object for each game, and nothing else
    #[arg(long)]
    json: bool,
    /// Where entrants connect; on a fixed port, such as 4242 for classic clients, they take turns
    #[arg(long, default_value = "127.0.0.1:0", value_parser = args::resolve, value_name = "ADDR")]
    listen: SocketAddr,
    #[command(flatten)]
    suite: SuiteArgs,
    #[command(flatten)]
    daemon: DaemonArgs,
}

#[derive(Parser)]
#[command(
    name = "--agent",
    no_binary_name = true,
    subcommand_value_name = "NAME",
    disable_help_subcommand = true
)]
struct BuiltInSpec {
    #[command(subcommand)]
    _agent: BuiltIn,
}

#[derive(Serialize)]
struct GameJson<'a> {
    agent: &'a str,
    level: usize,
    #[serde(flatten)]
    spec: LevelJson<'a>,
    #[serde(flatten)]
    result: ResultJson,
    noise: f64,
}

#[tokio::main]
pub async fn run(args: Args, log: tracing::Level) -> anyhow::Result<()> {
    let contest = Arc::new(args.contest()?);
    let (_logging, interruption) = (runtime::start_logging(log), runtime::interruption()?);
    let levels = &contest.suite.levels;
    let total = contest.entrants.len() * levels.len();
    let (bar, mut in_order, mut records) = (output::progress_bar(total), InOrder::new(), Vec::new());

    let on_game = |record: GameRecord| {
        let name = &contest.entrants[record.entrant].name;
        let news = format!("{name}, level {}: {}", record.level, output::describe_result(&record.result));
        bar.inc(1);
        if !io::stderr().is_terminal() {
            tracing::info!("{}/{total} {news}", bar.position());
        }
        bar.set_message(news);
        for record in in_order.push(record.entrant * levels.len() + record.level, record) {
            if args.json {
                let (agent, level) = (&contest.entrants[record.entrant].name, record.level);
                let game = GameJson {
                    agent,
                    level,
                    spec: (&levels[level]).into(),
                    result: (&record.result).into(),
                    noise: args.noise,
                };
                bar.suspend(|| output::print_json(&game))?;
            }
            records.push(record);
        }
        Ok(())
    };
    tokio::select! {
        played = contest.run(on_game) => played?,
        () = interruption => bail!("interrupted after {} of {total} games", bar.position()),
    }
    bar.finish_and_clear();
    if !args.json {
        print_ranking(&contest, &mariod_contest::rank(&records, contest.suite.scoring))?;
    }
    Ok(())
}

impl Args {
    fn contest(&self) -> anyhow::Result<Contest> {
        ensure!((0.0..=1.0).contains(&self.noise), "--noise is a probability, from 0 to 1");
        let entrants = self.agents.iter().map(|spec| entrant(spec)).collect::<anyhow::Result<Vec<_>>>()?;
        for (index, entrant) in entrants.iter().enumerate() {
            ensure!(
                entrants[..index].iter().all(|other| other.name != entrant.name),
                "two agents are named {:?}",
                entrant.name
            );
        }
        let (suite, clock, cores) = (self.suite.load()?, self.daemon.clock(Late::Forfeit)?, runtime::cores());
        let has_fixed_port = self.listen.port() != 0;
        let jobs = self.jobs.map_or(if has_fixed_port { 1 } else { (cores - 1).max(1) }, usize::from);
        ensure!(jobs == 1 || !has_fixed_port, "on a fixed port entrants take turns, so --jobs must be 1");
        ensure!(
            jobs <= cores || clock.is_none() || self.oversubscribe,
            "{jobs} timed games at once would compete for {cores} cores; lower --jobs, or pass --oversubscribe"
        );
        let jobs = jobs.min(entrants.len() * suite.levels.len());
        Ok(Contest {
            suite,
            entrants,
            clock,
            noise: self.noise,
            jobs,
            listen: self.listen,
            limits: self.daemon.limits(),
        })
    }
}

fn entrant(spec: &str) -> anyhow::Result<Entrant> {
    if let Some((name, command)) = spec.split_once('=').filter(|(name, _)| !name.contains(" -")) {
        ensure!(
            !name.trim().is_empty() && !command.trim().is_empty(),
            "--agent {spec:?} needs a name before the `=`, and a command after it"
        );
        ensure!(!name.contains(char::is_control), "the agent name {name:?} has control characters");
        return Ok(Entrant::shell(name.trim(), command));
    }
    let words = shlex::split(spec).with_context(|| format!("--agent {spec:?} has an unclosed quote"))?;
    if let Err(error) = BuiltInSpec::try_parse_from(&words) {
        let reason = error
            .to_string()
            .lines()
            .next()
            .unwrap_or_default()
            .replace("error: ", "")
            .replace("subcommand", "agent");
        bail!(
            "--agent {spec:?}: {reason}; `mariod agent --help` lists the built-in agents, and any other program is NAME=COMMAND"
        );
    }
    let arguments =
        std::iter::once("agent").chain(words.iter().map(String::as_str)).map(Into::into).collect();
    Ok(Entrant { name: words.join(" "), program: std::env::current_exe()?.into(), arguments })
}

fn print_ranking(contest: &Contest, standings: &[Standing]) -> io::Result<()> {
    let scoring = contest.suite.scoring;
    let columns = |standing: &Standing| {
        let losses = standing.outcomes.iter().filter(|&(&outcome, _)| outcome != Outcome::Won);
        let tie_breaker = |total: i64| (scoring == Scoring::Competition2009).then(|| total.to_string());
        let score = |score: f64| {
            if scoring == Scoring::MeanScore { format!("{score:.1}") } else { score.to_string() }
        };
        [
            ("#", Some(standing.place.to_string())),
            ("agent", Some(contest.entrants[standing.entrant].name.clone())),
            ("score", standing.score.map(score)),
            ("wins", Some(format!("{}/{}", standing.wins(), standing.games))),
            ("mean distance", Some(format!("{:.1}", standing.mean_distance))),
            ("time left", Some(standing.time_left.to_string())),
            ("kills", tie_breaker(standing.kills)),
            ("size", tie_breaker(standing.size)),
            ("mean ms", Some(format!("{:.3}", standing.mean_answer_us / 1000.0))),
            ("max ms", Some(format!("{:.1}", f64::from(standing.longest_answer_us) / 1000.0))),
            ("missed", contest.clock.map(|_| standing.missed_ticks.to_string())),
            (
                "losses",
                Some(
                    losses
                        .map(|(outcome, count)| format!("{count} {outcome}"))
                        .collect::<Vec<_>>()
                        .join(", "),
                ),
            ),
        ]
        .into_iter()
        .filter_map(|(heading, value)| Some((heading, value?)))
    };
    let mut table = Table::new();
    table.load_preset(presets::NOTHING).set_header(columns(&standings[0]).map(|(heading, _)| heading));
    table.add_rows(standings.iter().map(|standing| columns(standing).map(|(_, value)| value)));
    let numbers = table.column_count() - 3;
    table
        .column_iter_mut()
        .skip(2)
        .take(numbers)
        .for_each(|column| column.set_cell_alignment(CellAlignment::Right));

    let clock = contest.clock.map_or("untimed".into(), |clock| clock.to_string());
    let noise = if contest.noise > 0.0 { format!("; noise {}", contest.noise) } else { String::new() };
    writeln!(io::stdout(), "Levels: {}; {clock}{noise}\n\n{}", contest.suite.levels.len(), table.trim_fmt())
}
