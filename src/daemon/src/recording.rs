use mariod_engine::Keys;

/// What happened in a game, tick by tick. With the level, it is all that a replay needs.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Recording {
    /// The keys that were applied, after noise.
    pub keys: Vec<Keys>,
    /// How long each answer took.
    pub answer_us: Vec<u32>,
    /// The indices into `keys` of the ticks that were played without an answer.
    pub unanswered: Vec<u32>,
}
