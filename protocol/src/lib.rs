//! The native protocol of mariod: one set of messages in two encodings. `README.md` specifies the bytes.

mod encoding;
mod grid;
pub mod hello;
mod messages;
mod observation;
mod result;

pub use encoding::{DecodeError, Decoder, Encoding, MAX_CLIENT_MESSAGE, MAX_SERVER_MESSAGE};
pub use mariod_engine::{Edition, Enemy, Grid, GridShape, GridSpec, Keys, Kills, Size, Status, Tally, Zoom};
pub use messages::{ClientMessage, ErrorCode, GameInfo, MAX_GRIDS, Play, Refusal, ServerMessage};
pub use observation::{Observation, Progress};
pub use result::{AnswerTimes, Clock, GameResult, Late, Outcome};

/// Where a daemon listens unless told otherwise.
pub const DEFAULT_ADDRESS: &str = "127.0.0.1:4242";
/// The environment variable in which a contest gives an entrant the daemon's address.
pub const ADDRESS_VARIABLE: &str = "MARIOD_ADDR";
