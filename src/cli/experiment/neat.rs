#[derive(clap::Args)]
pub struct Args {}

pub fn run(_args: Args, _log: tracing::Level) -> anyhow::Result<()> {
    anyhow::bail!("not built yet")
}
