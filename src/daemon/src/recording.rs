use mariod_engine::Keys;
use mariod_protocol::Path;

/// What happened in a game, tick by tick. With the level, it is all that a replay needs. Outside
/// contests it ends after a million ticks.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Recording {
    /// The keys that were applied, after noise.
    pub keys: Vec<Keys>,
    /// How long each answer took.
    pub answer_us: Vec<u32>,
    /// The indices into `keys` of the ticks that were played without an answer.
    pub unanswered: Vec<u32>,
    /// For the answers that came with paths, in order.
    pub considered: Vec<Considered>,
}

/// The paths that an agent weighed before one answer.
#[derive(Clone, Debug, PartialEq)]
pub struct Considered {
    /// The answer's index into the keys.
    pub index: u32,
    pub paths: Vec<Path>,
}
