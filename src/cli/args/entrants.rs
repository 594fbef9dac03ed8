//! Entrants, and how they are confined.

use std::path::{Path, PathBuf};

use bytesize::ByteSize;
use clap::Parser;
use mariod_contest::{Entrant, entrant::Sandbox};
use mariod_system::Allowance;

use crate::agent::BuiltIn;

#[derive(Parser)]
#[command(
    name = "--agent",
    no_binary_name = true,
    subcommand_value_name = "NAME",
    disable_help_subcommand = true
)]
struct BuiltInSpec {
    #[command(subcommand)]
    agent: BuiltIn,
    #[arg(long = "paths", global = true)]
    _paths: bool,
}

/// The words of a built-in agent with its flags, if it could start in `folder`.
pub fn built_in_words(spec: &str, folder: &Path) -> Result<Vec<String>, String> {
    let mut words = shlex::split(spec).ok_or_else(|| format!("{spec:?} has an unclosed quote"))?;
    words.iter_mut().take(1).for_each(|name| name.make_ascii_lowercase());
    let error = match BuiltInSpec::try_parse_from(&words) {
        Ok(parsed) => {
            return parsed
                .agent
                .check(folder)
                .map(|()| words)
                .map_err(|reason| format!("{spec:?}: {reason}"));
        }
        Err(error) => error,
    };
    let reason = error
        .to_string()
        .lines()
        .next()
        .unwrap_or_default()
        .replace("error: ", "")
        .replace("subcommand", "agent");
    Err(format!("{spec:?}: {reason}; `mariod agent --help` lists the built-in agents"))
}

/// A built-in agent with its flags, or NAME=COMMAND.
pub fn entrant(spec: &str) -> anyhow::Result<Entrant> {
    // A name may itself begin with `=`.
    let equals = spec.char_indices().skip(1).find(|&(_, letter)| letter == '=').map(|(index, _)| index);
    let parts =
        equals.map(|index| (&spec[..index], &spec[index + 1..])).filter(|(name, _)| !name.contains(" -"));
    if let Some((name, command)) = parts {
        anyhow::ensure!(
            !name.trim().is_empty() && !command.trim().is_empty(),
            "--agent {spec:?} needs a name before the `=`, and a command after it"
        );
        return Ok(Entrant::shell(name.trim(), command));
    }
    let words = built_in_words(spec, Path::new(""))
        .map_err(|reason| anyhow::anyhow!("--agent {reason}; any other program is NAME=COMMAND"));
    Ok(Entrant::built_in(words?))
}

#[derive(clap::Args)]
pub struct ConfinementArgs {
    /// The resident memory of an entrant's processes together
    #[arg(long, default_value = "2GiB", value_parser = size, value_name = "SIZE", help_heading = "Entrants")]
    memory: ByteSize,
    /// The processes that an entrant may have at once
    #[arg(long, default_value_t = 64, value_parser = clap::value_parser!(u32).range(8..), value_name = "N", help_heading = "Entrants")]
    processes: u32,
    /// A further folder that sandboxed entrants may read, such as a Python environment
    #[arg(long, value_name = "FOLDER", help_heading = "Entrants")]
    share: Vec<PathBuf>,
    /// Run entrants' folders without a sandbox, with all your rights
    #[arg(long, help_heading = "Entrants")]
    pub trusted: bool,
}

impl ConfinementArgs {
    pub fn allowance(&self) -> Allowance {
        Allowance { memory: self.memory.0, processes: self.processes as usize }
    }

    /// `None` if the entrants are trusted, or there is no bubblewrap.
    pub fn sandbox(&self, private: &[PathBuf]) -> anyhow::Result<Option<Sandbox>> {
        if self.trusted {
            return Ok(None);
        }
        let shared = self.share.iter().map(std::path::absolute).collect::<Result<Vec<_>, _>>()?;
        Sandbox::new(&shared, private).map_err(anyhow::Error::msg)
    }
}

pub fn size(text: &str) -> Result<ByteSize, &'static str> {
    text.parse()
        .ok()
        .filter(|&size| size >= ByteSize::mb(1))
        .ok_or("a size is at least 1MB, such as 512MiB or 2GB")
}
