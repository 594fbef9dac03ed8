//! The native protocol of mariod: one set of messages in two encodings. `README.md` specifies the bytes.

mod batch;
mod bytes;
mod encoding;
mod grid;
pub mod hello;
mod learning;
mod look_ahead;
mod messages;
mod observation;
mod result;
pub mod versioned;

pub use batch::{
    Batch, Ending, Gain, MAX_BATCH_GAMES, MAX_BATCH_GRID_CELLS, MAX_BATCH_REPEAT, Restart, SeedRange, State,
    Steps,
};
pub use bytes::Sequence;
pub use encoding::{DecodeError, Decoder, Encoding, MAX_CLIENT_MESSAGE, MAX_SERVER_MESSAGE};
pub use learning::{Lesson, MAX_TRIAL_TICKS, MAX_TRIALS, MAX_TRIALS_WEIGHT, Trial, Trials};
pub use look_ahead::{
    Explained, Forecast, LookAhead, MAX_LOOK_AHEAD_SEQUENCES, MAX_LOOK_AHEAD_TICKS, MAX_POINTS_IN_ANSWER,
    MAX_POINTS_IN_GAME, Path, trim_paths,
};
pub use mariod_engine::{Edition, Enemy, Grid, GridShape, GridSpec, Keys, Kills, Size, Status, Tally, Zoom};
pub use messages::{ClientMessage, ErrorCode, GameInfo, MAX_GRIDS, Picture, Play, Refusal, ServerMessage};
pub use observation::{Observation, Progress};
pub use result::{AnswerTimes, Clock, GameResult, Late, Outcome};

/// Where a daemon listens unless told otherwise.
pub const DEFAULT_ADDRESS: &str = "127.0.0.1:4242";
/// The environment variable in which a contest gives an entrant the daemon's address.
pub const ADDRESS_VARIABLE: &str = "MARIOD_ADDR";
/// The environment variable that holds the token with which a client says who it is.
pub const TOKEN_VARIABLE: &str = "MARIOD_TOKEN";
