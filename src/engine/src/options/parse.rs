//! Reading words in pairs: strictly, or as the classic protocol's clients expect.

use super::{FLAGS, Flag, Options, flags::Value};
use crate::Edition;

/// Why options were refused.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum OptionError {
    #[error("unknown option {word:?}; did you mean `{nearest}`?")]
    Unknown { word: String, nearest: String },
    #[error("option {word:?} does not exist in the {edition} edition")]
    OtherEdition { word: String, edition: Edition },
    #[error("option {word:?} has no value; options come in pairs, such as `-ld 5`")]
    NoValue { word: String },
    #[error("option {} cannot be {value:?}: {reason}", spellings(.name, .long))]
    Refused { name: &'static str, long: &'static str, value: String, reason: String },
}

fn spellings(name: &str, long: &str) -> String {
    if long.is_empty() { name.to_owned() } else { format!("{name} (--{long})") }
}

/// Enough of a word to recognise it by, however long it is.
fn excerpt(word: &str) -> String {
    word.chars().take(40).collect()
}

fn refusal(flag: &Flag, value: &str, reason: String) -> OptionError {
    OptionError::Refused { name: flag.name, long: flag.long, value: excerpt(value), reason }
}

fn flags_of(edition: Edition) -> impl Iterator<Item = &'static Flag> {
    FLAGS.iter().filter(move |flag| flag.editions.contains(&edition))
}

fn find_flag(word: &str, edition: Edition) -> Result<&'static Flag, OptionError> {
    flags_of(edition).find(|flag| flag.is_spelled(word)).ok_or_else(|| {
        let word = excerpt(word);
        if FLAGS.iter().any(|flag| flag.is_spelled(&word)) {
            return OptionError::OtherEdition { word, edition };
        }
        let typed = word.to_lowercase();
        let nearest = flags_of(edition)
            .flat_map(|flag| [flag.name.to_owned(), format!("--{}", flag.long)])
            .filter(|spelling| spelling != "--")
            .min_by_key(|spelling| strsim::damerau_levenshtein(&typed, &spelling.to_lowercase()))
            .unwrap_or_default();
        OptionError::Unknown { word, nearest }
    })
}

impl Options {
    /// The edition's defaults with `text` applied.
    pub fn parse(edition: Edition, text: &str) -> Result<Self, OptionError> {
        Self::new(edition).apply(text)
    }

    /// Reads `text` as pairs of flag and value, later pairs overriding earlier ones. A slip is refused,
    /// so that it cannot quietly give another level.
    pub fn apply(mut self, text: &str) -> Result<Self, OptionError> {
        let mut words = text.split_whitespace();
        while let Some(word) = words.next() {
            let flag = find_flag(word, self.edition)?;
            let value = words.next().ok_or_else(|| OptionError::NoValue { word: word.to_owned() })?;
            flag.set(&mut self, value).map_err(|reason| refusal(flag, value, reason))?;
        }
        self.checked()
    }

    /// Reads `text` as the original reads a classic reset line: unknown and unsafe pairs and an odd last
    /// word go to `skipped`, and a switch that is not on is off.
    pub fn apply_leniently(mut self, text: &str, mut skipped: impl FnMut(&str)) -> Result<Self, OptionError> {
        let words: Vec<_> = text.split([' ', '\t', '\x0b', '\x0c']).filter(|word| !word.is_empty()).collect();
        let mut done = Vec::new();
        // From the right, since a value that a later pair overrides is never read.
        for pair in words.chunks(2).rev() {
            let flag = flags_of(self.edition).find(|flag| flag.name == pair[0]);
            let (Some(flag), &[name, value]) = (flag, pair) else {
                skipped(pair[0]);
                continue;
            };
            if done.contains(&name) {
                continue;
            }
            done.push(name);
            match flag.value {
                Value::Unsafe { .. } => skipped(name),
                Value::Switch(field) => {
                    *field(&mut self) = value == "on" || value.eq_ignore_ascii_case("true")
                }
                _ => flag.set(&mut self, value).map_err(|reason| refusal(flag, value, reason))?,
            }
        }
        self.checked()
    }

    fn checked(mut self) -> Result<Self, OptionError> {
        for flag in flags_of(self.edition) {
            if let Err(reason) = flag.check(&mut self) {
                return Err(refusal(flag, &flag.show(&mut self).unwrap_or_default(), reason));
            }
        }
        Ok(self)
    }
}
