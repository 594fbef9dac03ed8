//! Grids on the wire: arrays of rows in JSON, and a shape with one run of bytes in binary.

use serde::{Deserialize, Deserializer, Serialize, Serializer, de::Error};
use serde_bytes::{ByteBuf, Bytes};

use crate::Grid;

struct Rows<'a>(&'a Grid);
struct Row<'a>(&'a [u8]);

impl Serialize for Rows<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let (rows, columns, bytes) = (self.0.rows(), self.0.columns(), self.0.bytes());
        if serializer.is_human_readable() {
            serializer.collect_seq((0..rows).map(|row| Row(&bytes[row * columns..][..columns])))
        } else {
            (rows as u16, columns as u16, Bytes::new(bytes)).serialize(serializer)
        }
    }
}

impl Serialize for Row<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.0.iter().map(|&byte| byte as i8))
    }
}

pub fn serialize<S: Serializer>(grids: &[Grid], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(grids.iter().map(Rows))
}

pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<Grid>, D::Error> {
    let grids: Option<_> = if deserializer.is_human_readable() {
        let from_rows = |rows: Vec<Vec<i8>>| {
            let bytes = rows.iter().flatten().map(|&cell| cell as u8).collect();
            Grid::from_bytes(rows.len(), rows.first().map_or(0, Vec::len), bytes)
        };
        Vec::deserialize(deserializer)?.into_iter().map(from_rows).collect()
    } else {
        let from_parts = |(rows, columns, bytes): (u16, u16, ByteBuf)| {
            Grid::from_bytes(rows.into(), columns.into(), bytes.into_vec())
        };
        Vec::deserialize(deserializer)?.into_iter().map(from_parts).collect()
    };
    grids.ok_or_else(|| D::Error::custom("a grid's cells do not fill its shape"))
}
