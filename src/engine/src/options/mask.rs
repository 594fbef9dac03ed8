//! The 2011 creature mask, `-le`.

use std::{fmt, str::FromStr};

use crate::Kind::{self, *};

const NAMES: [(&str, Kind); 9] = [
    ("g", Goomba),
    ("gw", WingedGoomba),
    ("gk", GreenKoopa),
    ("gkw", WingedGreenKoopa),
    ("rk", RedKoopa),
    ("rkw", WingedRedKoopa),
    ("s", Spiky),
    ("sw", WingedSpiky),
    ("gww", WaveGoomba),
];

/// Which creatures a 2011 level gets, plants aside.
#[derive(Clone, Debug, PartialEq)]
pub enum CreatureMask {
    ByDifficulty,
    Off,
    /// Kinds in the order given, each with its count if it has one.
    Only(Vec<(Kind, Option<i32>)>),
}

impl FromStr for CreatureMask {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        if text == "off" {
            return Ok(Self::Off);
        }
        let (mut items, mut rest) = (Vec::new(), text);
        while let Some(start) = rest.find(['g', 's', 'f', 'r']) {
            let item = &rest[start..];
            rest = &item[1..];
            for letter in ['k', 'w', 'w'] {
                rest = rest.strip_prefix(letter).unwrap_or(rest);
            }
            let name = &item[..item.len() - rest.len()];
            let &(_, kind) = NAMES.iter().find(|(known, _)| *known == name).ok_or_else(|| {
                format!("`{name}` is not a creature; use {}", NAMES.map(|(known, _)| known).join(", "))
            })?;
            let after_colon = rest.strip_prefix(':').unwrap_or_default();
            let (digits, after) =
                after_colon.split_at(after_colon.bytes().take_while(u8::is_ascii_digit).count());
            let mut count = None;
            if !digits.is_empty() {
                count =
                    Some(digits.parse().map_err(|_| format!("the count of `{name}` is above {}", i32::MAX))?);
                rest = after;
            }
            items.push((kind, count));
        }
        if items.is_empty() {
            return Err("it names no creature, which the original takes for none at all; \
                        leave -le out to get creatures, or write `-le off`"
                .to_owned());
        }
        Ok(Self::Only(items))
    }
}

impl fmt::Display for CreatureMask {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::ByDifficulty => Ok(()),
            Self::Off => f.write_str("off"),
            Self::Only(items) => items.iter().enumerate().try_for_each(|(index, (kind, count))| {
                let name = NAMES.iter().find(|(_, named)| named == kind).map_or("", |(name, _)| name);
                write!(f, "{}{name}", if index == 0 { "" } else { "," })?;
                count.map_or(Ok(()), |count| write!(f, ":{count}"))
            }),
        }
    }
}
