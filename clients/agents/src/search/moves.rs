//! The choices of keys that are worth trying.

use mariod_engine::{Keys, Mario, Size};

pub(crate) fn can_jump(mario: &Mario) -> bool {
    mario.jump_ready || mario.jump > 0
}

/// Among equals the search prefers the later one.
pub(crate) fn useful(mario: &Mario) -> impl Iterator<Item = Keys> + use<> {
    let can_duck = mario.grounded && mario.size != Size::Small;
    let steering = [
        (Keys::DOWN | Keys::SPEED, can_duck || mario.climbing),
        (Keys::UP | Keys::SPEED, mario.at_ladder),
        (Keys::UP | Keys::RIGHT | Keys::SPEED, mario.at_ladder),
        // Letting go of speed is also what readies the next fireball, and throws a shell.
        (Keys::NONE, true),
        (Keys::LEFT | Keys::SPEED, true),
        (Keys::RIGHT | Keys::SPEED, true),
    ];
    let can_jump = can_jump(mario);
    let possible = steering.into_iter().filter_map(|(keys, is_possible)| is_possible.then_some(keys));
    possible.flat_map(move |keys| can_jump.then_some(keys | Keys::JUMP).into_iter().chain([keys]))
}
