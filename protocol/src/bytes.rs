//! Long runs of small numbers: arrays in JSON, and in binary the same bytes as any list, moved in one piece.

use serde::{Deserialize, Deserializer, Serialize, Serializer, de::Error};
use serde_bytes::ByteBuf;

use crate::Keys;

/// Keys, one after another.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Sequence(pub Vec<Keys>);

impl From<Vec<Keys>> for Sequence {
    fn from(keys: Vec<Keys>) -> Self {
        Self(keys)
    }
}

impl FromIterator<Keys> for Sequence {
    fn from_iter<I: IntoIterator<Item = Keys>>(keys: I) -> Self {
        Self(keys.into_iter().collect())
    }
}

impl Sequence {
    /// The keys of each tick, when each entry is held for `repeat` ticks.
    pub fn ticks(&self, repeat: u16) -> impl Iterator<Item = Keys> {
        self.0.iter().flat_map(move |&keys| std::iter::repeat_n(keys, repeat.into()))
    }

    fn to_bytes(&self) -> Vec<u8> {
        self.0.iter().map(|keys| keys.bits()).collect()
    }

    fn from_bytes(bytes: Vec<u8>) -> Result<Self, String> {
        Keys::try_from(bytes.iter().copied().fold(0, u8::max))?;
        Ok(bytes.into_iter().map(Keys::from_low_bits).collect())
    }
}

impl Serialize for Sequence {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_bytes(&self.to_bytes())
    }
}

impl<'de> Deserialize<'de> for Sequence {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        // As bytes, a JSON string would pass for keys.
        if deserializer.is_human_readable() {
            return Vec::deserialize(deserializer).map(Self);
        }
        Self::from_bytes(ByteBuf::deserialize(deserializer)?.into_vec()).map_err(D::Error::custom)
    }
}

/// The cells of grids, which JSON shows as signed.
pub(crate) mod cells {
    use super::*;

    pub fn serialize<S: Serializer>(cells: &[u8], serializer: S) -> Result<S::Ok, S::Error> {
        if serializer.is_human_readable() {
            serializer.collect_seq(cells.iter().map(|&cell| cell as i8))
        } else {
            serializer.serialize_bytes(cells)
        }
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<u8>, D::Error> {
        if deserializer.is_human_readable() {
            Ok(Vec::<i8>::deserialize(deserializer)?.into_iter().map(|cell| cell as u8).collect())
        } else {
            ByteBuf::deserialize(deserializer).map(ByteBuf::into_vec)
        }
    }
}
