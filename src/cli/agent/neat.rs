use std::path::PathBuf;

use mariod_agents::neat::{Controller, Neat};
use mariod_client::Agent;
use mariod_contest::files::{self, FileError};

#[derive(clap::Args)]
pub struct Args {
    /// A genome from `mariod evolve` or the breeding page [default: the built-in one]
    file: Option<PathBuf>,
}

impl Args {
    pub fn agent(self) -> anyhow::Result<Box<dyn Agent>> {
        let controller = match &self.file {
            Some(path) => Controller::from_json(&files::read_text(path)?)
                .map_err(|reason| FileError::new(path, reason))?,
            None => Controller::built_in(),
        };
        Ok(Box::new(Neat::new(&controller)))
    }
}
