use std::io::{self, Write};

use anyhow::Context;

use crate::args::StoredArgs;

#[derive(clap::Args)]
pub struct Args {
    /// The game's number, as `mariod list` shows it
    game: i64,
    /// Export the learner's best practice game on that level instead
    #[arg(long)]
    best_practice: bool,
    #[command(flatten)]
    store: StoredArgs,
}

pub fn run(args: Args) -> anyhow::Result<()> {
    let game = args.store.open()?.game(args.game)?;
    let replay = if args.best_practice {
        game.best_practice().context("the game had no practice")?
    } else {
        game.replay
    };
    Ok(io::stdout().write_all(replay.to_json().as_bytes())?)
}
