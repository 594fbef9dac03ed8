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

/// The line that asks for `encoding`. An empty `token` is left out.
pub fn line(encoding: Encoding, token: &str) -> String {
    let space = if token.is_empty() { "" } else { " " };
    format!("{PREFIX}{VERSION} {}{space}{token}\n", encoding.name())
}

/// The line that turns a client away.
pub fn refusal(reason: &str) -> String {
    format!("{REFUSED}{}\n", reason.replace(char::is_control, " "))
}

/// Reads a hello without its prefix and line end, as its encoding and its token. The error is the reason to
/// refuse it.
pub fn parse(words: &str) -> Result<(Encoding, &str), String> {
    let Some((version, rest)) = words.split_once(' ') else {
        return Err(format!("a hello is `{PREFIX}{VERSION} json` or `{PREFIX}{VERSION} bincode`"));
    };
    if version.parse() != Ok(VERSION) {
        return Err(format!("protocol version {version:?} is unknown; this daemon speaks {VERSION}"));
    }
    let (name, token) = rest.split_once(' ').unwrap_or((rest, ""));
    match [Encoding::Json, Encoding::Bincode].into_iter().find(|encoding| encoding.name() == name) {
        Some(encoding) => Ok((encoding, token.trim())),
        None => Err(format!("encoding {name:?} is unknown; use json or bincode")),
    }
}
