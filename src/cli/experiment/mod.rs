mod genetic;
mod monte_mario;
mod neat;

#[derive(clap::Subcommand)]
pub enum Paper {
    /// The tables of "Monte Mario"
    MonteMario(monte_mario::Args),
    /// The tables and the figure of "Learning Levels of Mario AI Using Genetic Algorithms"
    Genetic(genetic::Args),
    /// Automatic NEAT training and its generalisation, from the paper on interactive evolution
    Neat(neat::Args),
}

pub fn run(paper: Paper) -> anyhow::Result<()> {
    match paper {
        Paper::MonteMario(args) => monte_mario::run(args),
        Paper::Genetic(args) => genetic::run(args),
        Paper::Neat(args) => neat::run(args),
    }
}
