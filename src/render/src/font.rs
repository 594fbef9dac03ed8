//! Capitals of three by five pixels.

use crate::{Picture, palette::Colour};

pub const ADVANCE: i32 = 4;
pub const HEIGHT: i32 = 5;

/// One octal digit for each row.
const LETTERS: [u16; 26] = [
    0o25755, 0o65656, 0o34443, 0o65556, 0o74647, 0o74644, 0o34553, 0o55755, 0o72227, 0o11152, 0o55655,
    0o44447, 0o57755, 0o65555, 0o25552, 0o65644, 0o25573, 0o65655, 0o34216, 0o72222, 0o55557, 0o55552,
    0o55775, 0o55255, 0o55222, 0o71247,
];
const DIGITS: [u16; 10] =
    [0o75557, 0o26227, 0o61247, 0o61216, 0o55711, 0o74616, 0o34757, 0o71222, 0o75757, 0o75716];

fn glyph(character: char) -> u16 {
    match character.to_ascii_uppercase() {
        letter @ 'A'..='Z' => LETTERS[letter as usize - 'A' as usize],
        digit @ '0'..='9' => DIGITS[digit as usize - '0' as usize],
        ' ' => 0,
        '-' => 0o00700,
        '_' => 0o00007,
        '.' => 0o00002,
        ',' => 0o00024,
        ':' => 0o02020,
        '/' => 0o11244,
        '=' => 0o07070,
        '+' => 0o02720,
        '(' => 0o12221,
        ')' => 0o42224,
        '<' => 0o13731,
        '>' => 0o46764,
        _ => 0o61202,
    }
}

pub fn width(text: &str, size: i32) -> i32 {
    text.chars().count() as i32 * ADVANCE * size
}

impl Picture {
    pub(crate) fn write(&mut self, text: &str, left: i32, top: i32, size: i32, colour: Colour) {
        for (place, glyph) in (0..self.width()).zip(text.chars().map(glyph)) {
            for dot in (0..3 * HEIGHT).filter(|dot| glyph >> (14 - dot) & 1 == 1) {
                self.fill(
                    left + (place * ADVANCE + dot % 3) * size,
                    top + dot / 3 * size,
                    size,
                    size,
                    colour,
                );
            }
        }
    }
}
