use std::{fmt, str::FromStr};

use serde::{Deserialize, Serialize};

/// Which release of the benchmark is played.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Edition {
    /// The final release of the 2009 competition.
    #[serde(rename = "2009")]
    Y2009,
    /// MarioAI 0.2.0.
    #[serde(rename = "2011")]
    Y2011,
}

impl fmt::Display for Edition {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Y2009 => "2009",
            Self::Y2011 => "2011",
        })
    }
}

impl FromStr for Edition {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        match text {
            "2009" => Ok(Self::Y2009),
            "2011" => Ok(Self::Y2011),
            _ => Err(format!("{text:?} is not an edition; use 2009 or 2011")),
        }
    }
}
