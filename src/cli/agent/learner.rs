use mariod_client::Client;

#[derive(clap::Args)]
pub struct Args {}

impl Args {
    pub fn run(self, _client: &mut Client) -> anyhow::Result<()> {
        anyhow::bail!("not built yet")
    }
}
