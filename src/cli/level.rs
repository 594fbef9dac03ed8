use std::io::{self, Write};

use mariod_engine::{Options, level::text};

use crate::args::LevelArgs;

#[derive(clap::Args)]
pub struct Args {
    /// Write the 2019 format alone, for other tools; it cannot hold every level exactly
    #[arg(long)]
    plain: bool,
    #[command(flatten)]
    level: LevelArgs,
}

pub fn run(args: Args) -> anyhow::Result<()> {
    let options = Options::parse(args.level.edition(), &args.level.options.with_seed())?;
    let text = if args.plain { text::write_plain(&options) } else { text::write(&options) };
    Ok(io::stdout().write_all(text.as_bytes())?)
}
