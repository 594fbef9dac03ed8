use mariod_client::Agent;

#[derive(clap::Args)]
pub struct Args {}

impl Args {
    pub fn agent(self) -> anyhow::Result<Box<dyn Agent>> {
        anyhow::bail!("not built yet")
    }
}
