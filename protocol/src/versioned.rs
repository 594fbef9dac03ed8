//! JSON files that name their kind and version in one field, such as `"mariod_genome": 1`.

use std::collections::HashMap;

use serde::{
    Deserialize, Serialize,
    de::{DeserializeOwned, IgnoredAny},
};

#[derive(Deserialize)]
#[serde(untagged)]
enum Field {
    Number(u32),
    Other(IgnoredAny),
}

#[derive(Serialize)]
struct Stamped<T> {
    #[serde(flatten)]
    stamp: HashMap<String, u32>,
    #[serde(flatten)]
    content: T,
}

pub struct Format {
    pub kind: &'static str,
    pub version: u32,
}

impl Format {
    /// `content`, which is a struct, with the field before its own.
    pub fn stamp<T: Serialize>(&self, content: T) -> impl Serialize {
        Stamped { stamp: HashMap::from([(format!("mariod_{}", self.kind), self.version)]), content }
    }

    /// On one line.
    pub fn write(&self, content: &impl Serialize) -> String {
        serde_json::to_string(&self.stamp(content)).expect("plain data") + "\n"
    }

    pub fn read<T: DeserializeOwned>(&self, text: &str) -> Result<T, String> {
        let (Self { kind, version }, text) = (self, text.trim_start_matches('\u{feff}'));
        let fields: HashMap<String, Field> =
            serde_json::from_str(text).map_err(|error| format!("it is not a {kind} file: {error}"))?;
        match fields.get(&format!("mariod_{kind}")) {
            Some(Field::Number(found)) if found == version => {
                serde_json::from_str(text).map_err(|error| format!("the {kind} file is damaged: {error}"))
            }
            Some(Field::Number(found)) => {
                Err(format!("the file is in {kind} format {found}, and this mariod reads {version}"))
            }
            _ => Err(format!("it is not a {kind} file: it has no number \"mariod_{kind}\"")),
        }
    }
}
