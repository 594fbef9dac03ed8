//! The lines that open a connection.

use crate::Encoding;

pub const VERSION: u32 = 1;
/// What the server sends first, whichever protocol follows. It has no line end.
pub const GREETING: &[u8] = b"Server: Hi! Welcome.";
/// A first line that starts with this, and ends in a lone LF, makes the connection native.
pub const PREFIX: &str = "MARIOD ";
pub const ACCEPTED: &str = "MARIOD OK\n";
/// The start of the line that refuses a hello; the reason follows.
pub const REFUSED: &str = "MARIOD ERROR ";

/// The line that asks for `encoding`.
pub fn line(encoding: Encoding) -> String {
    format!("{PREFIX}{VERSION} {}\n", encoding.name())
}

/// Reads a hello without its prefix and line end. The error is the line to refuse it with.
pub fn parse(words: &str) -> Result<Encoding, String> {
    let refuse = |reason: String| Err(format!("{REFUSED}{reason}\n"));
    let Some((version, name)) = words.split_once(' ') else {
        return refuse(format!("a hello is `{PREFIX}{VERSION} json` or `{PREFIX}{VERSION} bincode`"));
    };
    if version.parse() != Ok(VERSION) {
        return refuse(format!("protocol version {version:?} is unknown; this daemon speaks {VERSION}"));
    }
    match [Encoding::Json, Encoding::Bincode].into_iter().find(|encoding| encoding.name() == name) {
        Some(encoding) => Ok(encoding),
        None => refuse(format!("encoding {name:?} is unknown; use json or bincode")),
    }
}
