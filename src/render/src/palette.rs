//! Every colour that a picture can hold. There are few enough for a GIF to need no dithering.

/// An index into [`COLOURS`].
pub type Colour = u8;

/// Each colour as 0xRRGGBB, after its letter in the drawings.
const LETTERED: [(u8, u32); 25] = [
    (b'.', 0x000000),
    (b'k', 0x2b2440),
    (b'w', 0xffffff),
    (b'W', 0xd5dae6),
    (b'g', 0x9aa0b4),
    (b'G', 0x5c6078),
    (b'r', 0xe5484d),
    (b'R', 0x9e2b3c),
    (b'o', 0xf78c2c),
    (b'O', 0xbb581c),
    (b'y', 0xffd747),
    (b'Y', 0xd59a1a),
    (b'l', 0x84d84a),
    (b'L', 0x35893f),
    (b't', 0x25c4b4),
    (b'T', 0x14807e),
    (b'b', 0x4a86e8),
    (b'B', 0x2c4c9e),
    (b'p', 0xa765de),
    (b'P', 0x6c3aa4),
    (b'i', 0xff9ec4),
    (b's', 0xffe4be),
    (b'n', 0xd39a5c),
    (b'N', 0x8a5a34),
    (b'c', 0x8ff0ff),
];

/// The colours that each theme has a shade of its own for.
#[derive(Clone, Copy)]
pub enum Shade {
    HighSky,
    LowSky,
    Cloud,
    Distance,
    Soil,
    SoilEdge,
    Turf,
    TurfLight,
    Hill,
    HillEdge,
}

const SHADES: usize = 10;
const THEMED: [[u32; SHADES]; Theme::ALL.len()] = [
    [0xaadcf7, 0xc4e9fa, 0xf2faff, 0xaadbd8, 0x9a6b48, 0x734c35, 0x4fae4d, 0x8bdb64, 0xe2cfa4, 0xc2a878],
    [0x39406a, 0x414a78, 0x48528a, 0x333960, 0x7886a8, 0x556082, 0x58b8b0, 0x9be6d8, 0x5a6490, 0x727ea8],
    [0x59405e, 0x6c4a64, 0x7e5870, 0x4c3654, 0x99929e, 0x6d6676, 0xc0b8c0, 0xe8e2e4, 0x80687e, 0x9a8496],
];

/// Okabe and Ito's colours, which stay apart for colour-blind eyes.
const TRAILS: [u32; 7] = [0xd55e00, 0x0072b2, 0xcc79a7, 0x009e73, 0xf0e442, 0x56b4e9, 0xe69f00];

pub const CLEAR: Colour = lettered(b'.');
pub const INK: Colour = lettered(b'k');
pub const WHITE: Colour = lettered(b'w');
pub const GREY: Colour = lettered(b'G');
pub const RED: Colour = lettered(b'r');
pub const YELLOW: Colour = lettered(b'y');

const FIRST_TRAIL: usize = LETTERED.len() + SHADES * THEMED.len();
const USED: usize = FIRST_TRAIL + TRAILS.len();

/// Red, green and blue for every value of a byte.
pub static COLOURS: [[u8; 3]; 256] = {
    let (mut colours, mut index) = ([[0; 3]; 256], 0);
    while index < USED {
        let themed = index.saturating_sub(LETTERED.len());
        let [_, red, green, blue] = u32::to_be_bytes(match index {
            _ if index < LETTERED.len() => LETTERED[index].1,
            _ if index < FIRST_TRAIL => THEMED[themed / SHADES][themed % SHADES],
            _ => TRAILS[index - FIRST_TRAIL],
        });
        colours[index] = [red, green, blue];
        index += 1;
    }
    colours
};

/// The palette as image files hold it.
pub fn bytes() -> &'static [u8] {
    COLOURS[..USED].as_flattened()
}

pub const fn lettered(letter: u8) -> Colour {
    let mut index = 0;
    while LETTERED[index].0 != letter {
        index += 1;
    }
    index as Colour
}

pub fn trail(number: usize) -> Colour {
    (FIRST_TRAIL + number % TRAILS.len()) as Colour
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Theme {
    Overground,
    Underground,
    Castle,
}

impl Theme {
    pub const ALL: [Self; 3] = [Self::Overground, Self::Underground, Self::Castle];

    pub fn colour(self, shade: Shade) -> Colour {
        (LETTERED.len() + SHADES * self as usize + shade as usize) as Colour
    }
}
