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

mod client;
mod connection;
mod learning;

pub use client::{Client, Turn};
pub use connection::{Connection, Error};
pub use learning::{Learner, Practice};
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

    /// The paths that the last `act` weighed, the chosen one first, for pictures. It is called, on the clock,
    /// only after [`Client::send_paths`]. [`MAX_POINTS_IN_ANSWER`] points are kept.
    fn considered(&self) -> Vec<Path> {
        Vec::new()
    }

    /// The game is over. The clock is not running.
    fn finish(&mut self, _result: &GameResult) {}
}

/// The address that a contest has given this process, or else the daemon's default.
pub fn default_address() -> String {
    std::env::var(ADDRESS_VARIABLE).unwrap_or_else(|_| DEFAULT_ADDRESS.to_owned())
}
