//! The command line: arguments and output, and nothing else.

mod agent;
mod args;
mod compete;
mod draw;
mod evolve;
mod experiment;
mod level;
mod output;
mod runtime;
mod serve;
mod solve;
mod trace;

use std::{io, process::ExitCode};

use clap::{Parser, Subcommand};

/// The Mario AI benchmark, served over TCP under a fair 42 ms clock.
#[derive(Parser)]
#[command(version)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    /// The least important messages to log: error, warn, info or debug
    #[arg(
        long,
        global = true,
        env = "MARIOD_LOG",
        default_value = "info",
        value_name = "LEVEL",
        display_order = 1000
    )]
    log: tracing::Level,
}

#[derive(Subcommand)]
enum Command {
    /// Serve games to any agent that connects
    Serve(serve::Args),
    /// Run agents on a suite of levels, and rank them
    Compete(compete::Args),
    /// Play on a daemon with a built-in agent
    Agent(agent::Args),
    /// Draw a level as a PNG, or a game as a GIF
    Draw(draw::Args),
    /// Train a NEAT controller
    Evolve(evolve::Args),
    /// Rerun a paper's experiments
    #[command(subcommand)]
    Experiment(experiment::Paper),
    /// Find out whether levels can be won
    Solve(solve::Args),
    /// Print a generated level as a level file
    Level(level::Args),
    /// Play given keys, and print every tick bit for bit
    Trace(trace::Args),
}

fn main() -> ExitCode {
    let cli = Cli::parse();
    let done = match cli.command {
        Command::Serve(args) => serve::run(args, cli.log),
        Command::Compete(args) => compete::run(args, cli.log),
        Command::Agent(args) => agent::run(args),
        Command::Draw(args) => draw::run(args, cli.log),
        Command::Evolve(args) => evolve::run(args, cli.log),
        Command::Experiment(paper) => experiment::run(paper, cli.log),
        Command::Solve(args) => solve::run(args),
        Command::Level(args) => level::run(args),
        Command::Trace(args) => trace::run(args),
    };
    match done {
        Ok(()) => ExitCode::SUCCESS,
        // Whoever was reading the output has seen enough.
        Err(error)
            if error
                .downcast_ref::<io::Error>()
                .is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe) =>
        {
            ExitCode::SUCCESS
        }
        Err(error) => {
            eprintln!("error: {}", output::plain_lines(&format!("{error:#}")));
            ExitCode::FAILURE
        }
    }
}
