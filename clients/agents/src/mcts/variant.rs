//! Which of the six enhancements are on, named by the paper's letters.

use std::{fmt, str::FromStr};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Enhancement {
    Mixmax,
    MacroActions,
    PartialExpansion,
    RouletteSelection,
    HoleDetection,
    LimitedActions,
}

impl Enhancement {
    /// In the order of their letters.
    pub const ALL: [Self; 6] = [
        Self::Mixmax,
        Self::MacroActions,
        Self::PartialExpansion,
        Self::RouletteSelection,
        Self::HoleDetection,
        Self::LimitedActions,
    ];

    pub const fn letter(self) -> char {
        b"XMPRHL"[self as usize] as char
    }
}

/// A set of enhancements, written as in the paper's Table 5: `X-PRHL`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Variant(u8);

impl Variant {
    pub const PLAIN: Self = Self(0);
    /// The paper's choice: all but macro actions.
    pub const BEST: Self = Self(63).with(Enhancement::MacroActions, false);

    /// All 64, in the order of Table 5.
    pub fn all() -> impl Iterator<Item = Self> {
        (0..64).map(Self)
    }

    pub const fn has(self, enhancement: Enhancement) -> bool {
        self.0 >> enhancement as u8 & 1 != 0
    }

    pub const fn with(self, enhancement: Enhancement, is_on: bool) -> Self {
        Self(self.0 & !(1 << enhancement as u8) | (is_on as u8) << enhancement as u8)
    }
}

/// Dashes are optional, and neither order nor case matters.
impl FromStr for Variant {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        let name = name.trim().to_ascii_uppercase();
        if name == "PLAIN" {
            return Ok(Self::PLAIN);
        }
        let advice = "a variant is `plain`, or some of the letters XMPRHL, as in X-PRHL";
        if name.is_empty() {
            return Err(advice.into());
        }
        name.chars().filter(|&letter| letter != '-').try_fold(Self::PLAIN, |variant, letter| {
            match Enhancement::ALL.into_iter().find(|enhancement| enhancement.letter() == letter) {
                Some(enhancement) => Ok(variant.with(enhancement, true)),
                None => Err(format!("{letter:?} names no enhancement; {advice}")),
            }
        })
    }
}

impl fmt::Display for Variant {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let letters = Enhancement::ALL.map(|one| if self.has(one) { one.letter() } else { '-' });
        f.pad(&String::from_iter(letters))
    }
}
