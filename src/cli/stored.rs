//! The small subcommands on a store: `list`, `export`, `verify` and `merge`.

use std::{
    io::{self, Write},
    path::PathBuf,
};

use anyhow::{Context, ensure};
use mariod_contest::{Replay, Store, store::StoredContest};

use crate::{
    args::{DEFAULT_STORE, StoredArgs},
    output,
};

#[derive(clap::Args)]
pub struct ListArgs {
    /// List only this contest's games
    #[arg(value_name = "CONTEST")]
    contest: Option<i64>,
    /// The most games to list [default: 20, or all of a contest]
    #[arg(long, value_name = "N")]
    limit: Option<u32>,
    #[command(flatten)]
    store: StoredArgs,
}

pub fn list(args: ListArgs) -> anyhow::Result<()> {
    let store = args.store.open()?;
    let ids = args.contest.map_or_else(|| store.contest_ids(), |id| Ok(vec![id]))?;
    let contests = ids.into_iter().map(|id| store.contest(Some(id))).collect::<Result<Vec<_>, _>>()?;
    let contest_row = |contest: &StoredContest| {
        let (id, terms) = (contest.id.to_string(), &contest.terms);
        vec![id, contest.started.clone(), terms.title.clone(), progress(contest), terms.to_string()]
    };
    if !contests.is_empty() {
        let headings =
            [("contest", true), ("started, UTC", false), ("title", false), ("games", true), ("terms", false)];
        writeln!(io::stdout(), "{}\n", output::table(&headings, contests.iter().map(contest_row)))?;
    }
    let limit = args.limit.unwrap_or(if args.contest.is_some() { u32::MAX } else { 20 });
    let games = store.latest_games(args.contest, limit as usize)?.into_iter().rev().map(|game| {
        let (contest, level) =
            game.place.map(|(contest, level)| (contest.to_string(), level.to_string())).unwrap_or_default();
        let cause = game.verdict.cause.map_or(String::new(), |cause| cause.to_string());
        vec![
            game.id.to_string(),
            game.played,
            contest,
            level,
            game.agent,
            output::describe_result(&game.verdict.result),
            cause,
        ]
    });
    let headings = [
        ("game", true),
        ("played, UTC", false),
        ("contest", true),
        ("level", true),
        ("agent", false),
        ("result", false),
        ("cause", false),
    ];
    Ok(writeln!(io::stdout(), "{}", output::table(&headings, games))?)
}

fn progress(contest: &StoredContest) -> String {
    format!("{}/{}", contest.played, contest.terms.game_count())
}

#[derive(clap::Args)]
pub struct ExportArgs {
    /// The game's number, as `mariod list` shows it
    game: i64,
    /// Export the learner's best practice game on that level instead
    #[arg(long)]
    best_practice: bool,
    #[command(flatten)]
    store: StoredArgs,
}

pub fn export(args: ExportArgs) -> anyhow::Result<()> {
    let game = args.store.open()?.game(args.game)?;
    let replay = if args.best_practice {
        game.best_practice().context("the game had no practice")?
    } else {
        game.replay
    };
    Ok(io::stdout().write_all(replay.to_json().as_bytes())?)
}

#[derive(clap::Args)]
pub struct VerifyArgs {
    /// Stores and replay files
    #[arg(default_value = DEFAULT_STORE, value_name = "FILE")]
    files: Vec<PathBuf>,
}

pub fn verify(args: VerifyArgs) -> anyhow::Result<()> {
    let mut fault_count = 0;
    let mut say = |subject: String, faults: Vec<String>, otherwise: String| {
        fault_count += faults.len();
        let lines = if faults.is_empty() { vec![otherwise] } else { faults };
        lines.iter().try_for_each(|line| writeln!(io::stdout(), "{subject}: {}", output::plain(line)))
    };
    for path in &args.files {
        if !Store::is_at(path) {
            let replay = Replay::read(path)?;
            let verified = format!("verified: {}", output::describe_result(&replay.result));
            say(format!("{path:?}"), replay.verify().err().into_iter().collect(), verified)?;
            continue;
        }
        let store = Store::open(path)?;
        for id in store.contest_ids()?.into_iter().map(Some).chain([None]) {
            let audit = store.verify(id)?;
            let (subject, commitment) =
                audit.contest.map_or(("casual games".into(), String::new()), |contest| {
                    (format!("contest {}", contest.id), format!(", under commitment {}", contest.commitment))
                });
            say(
                format!("{path:?}, {subject}"),
                audit.faults,
                format!("{} verified{commitment}", audit.games),
            )?;
        }
    }
    ensure!(fault_count == 0, "records that do not verify: {fault_count}");
    Ok(())
}

#[derive(clap::Args)]
pub struct MergeArgs {
    /// The shards' stores, which are not changed
    #[arg(required = true, value_name = "FILE")]
    shards: Vec<PathBuf>,
    /// The store to add their contests to
    #[arg(long, default_value = DEFAULT_STORE, value_name = "FILE")]
    store: PathBuf,
}

pub fn merge(args: MergeArgs) -> anyhow::Result<()> {
    let shards = args.shards.iter().map(|path| Store::open(path)).collect::<Result<Vec<_>, _>>()?;
    let (store, mut merged) = (Store::create(&args.store)?, std::collections::BTreeMap::new());
    for (shard, path) in shards.iter().zip(&args.shards) {
        let contests = store.merge(shard).with_context(|| format!("cannot merge {path:?}"))?;
        merged.extend(contests.into_iter().map(|contest| (contest.id, contest)));
    }
    ensure!(!merged.is_empty(), "the stores have no contests");
    for (id, contest) in merged {
        let state = if contest.is_finished() { store.close(id).map(|()| "finished")? } else { "UNFINISHED" };
        writeln!(io::stdout(), "contest {id} of {:?}: {} games, {state}", args.store, progress(&contest))?;
    }
    Ok(())
}
