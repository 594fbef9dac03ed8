//! The daemon: it accepts connections, speaks both protocols, and holds agents to the clock.
//!
//! From the inside out: a [`referee`](referee::Referee) runs one game, a session runs one client's games,
//! and a codec turns bytes into its messages. None of them reads a clock or owns a socket. The link does
//! both, and the connection joins the two halves. A [`Host`] decides which games are played.

mod codec;
mod connection;
mod host;
mod link;
mod noise;
mod recording;
mod referee;
mod server;
mod session;
mod window;

pub use host::{Assignment, GameSink, Host, OpenHost, build_level};
pub use noise::Noise;
pub use recording::Recording;
pub use referee::result_of;
pub use server::{Limits, bind, serve};
