//! Play on a mariod daemon: implement [`Agent`], connect, and [`Client::play`].
//!
//! ```no_run
//! use mariod_client::{Agent, Client, Keys, Observation, Play};
//!
//! struct Runner;
//!
//! impl Agent for Runner {
//!     fn act(&mut self, seen: &Observation) -> Keys {
//!         let run = Keys::RIGHT | Keys::SPEED;
//!         if seen.jump_ready || !seen.grounded { run | Keys::JUMP } else { run }
//!     }
//! }
//!
//! let mut client = Client::connect(mariod_client::default_address())?;
//! let game = Play { options: "-ld 3".into(), ..Play::default() };
//! if let Some(result) = client.play_all(&game, &mut Runner)? {
//!     println!("{}", result.outcome);
//! }
//! # Ok::<(), mariod_client::Error>(())
//! ```

mod connection;

use std::net::ToSocketAddrs;

pub use connection::{Connection, Error};
pub use mariod_protocol::*;

/// Something that chooses keys.
pub trait Agent {
    /// The grids that its observations are to carry.
    fn grids(&self) -> Vec<GridSpec> {
        Vec::new()
    }

    /// A new game begins. The clock is already running for its first answer.
    fn start(&mut self, _game: &GameInfo) {}

    /// The keys for the next tick.
    fn act(&mut self, observation: &Observation) -> Keys;

    /// The game is over. The clock is not running.
    fn finish(&mut self, _result: &GameResult) {}
}

/// The address that a contest has given this process, or else the daemon's default.
pub fn default_address() -> String {
    std::env::var(ADDRESS_VARIABLE).unwrap_or_else(|_| DEFAULT_ADDRESS.to_owned())
}

/// Plays whole games. For one step at a time, use a [`Connection`].
pub struct Client {
    connection: Connection,
    is_in_contest: bool,
}

impl Client {
    pub fn connect(address: impl ToSocketAddrs) -> Result<Self, Error> {
        Ok(Self { connection: Connection::open(address, Encoding::Bincode)?, is_in_contest: false })
    }

    /// Plays one game, with the agent's grids. `None` means that a contest has no more games for it.
    pub fn play(&mut self, game: &Play, agent: &mut dyn Agent) -> Result<Option<GameResult>, Error> {
        self.connection.send(&ClientMessage::Play(Play { grids: agent.grids(), ..game.clone() }))?;
        loop {
            match self.connection.receive()? {
                ServerMessage::Start(game) => {
                    self.is_in_contest = game.contest;
                    agent.start(&game);
                }
                ServerMessage::Observation(seen) => {
                    self.connection.send(&ClientMessage::Act(agent.act(&seen)))?
                }
                ServerMessage::GameOver { result, .. } => {
                    agent.finish(&result);
                    return Ok(Some(*result));
                }
                ServerMessage::Error(refusal) => return Err(refusal.into()),
                ServerMessage::Finished => return Ok(None),
            }
        }
    }

    /// Plays `game` on an open daemon and returns its result, or plays every game of a contest.
    pub fn play_all(&mut self, game: &Play, agent: &mut dyn Agent) -> Result<Option<GameResult>, Error> {
        loop {
            let result = self.play(game, agent)?;
            if result.is_none() || !self.is_in_contest {
                return Ok(result);
            }
        }
    }
}
