//! Messages as bytes: JSON lines, or bincode behind a length.

use bincode::config::{self, Config};
use serde::{Serialize, de::DeserializeOwned};

/// Room for the largest level file, in bytes.
pub const MAX_CLIENT_MESSAGE: usize = 16 << 20;
pub const MAX_SERVER_MESSAGE: usize = 64 << 20;
const LENGTH_BYTES: usize = 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Encoding {
    Json,
    Bincode,
}

#[derive(Debug, thiserror::Error)]
pub enum DecodeError {
    #[error("the message is longer than the limit of {0} bytes")]
    TooLong(usize),
    #[error("the line is not a valid message: {0}")]
    Json(#[from] serde_json::Error),
    #[error("the frame is not a valid message: {0}")]
    Bincode(#[from] bincode::error::DecodeError),
    #[error("the frame has {0} bytes left over after its message")]
    LeftOver(usize),
}

fn bincode_format() -> impl Config {
    config::standard().with_little_endian().with_fixed_int_encoding().with_limit::<MAX_SERVER_MESSAGE>()
}

impl Encoding {
    pub fn name(self) -> &'static str {
        match self {
            Self::Json => "json",
            Self::Bincode => "bincode",
        }
    }

    /// Appends one message with its framing.
    pub fn encode(self, message: &impl Serialize, output: &mut Vec<u8>) {
        match self {
            Self::Json => {
                serde_json::to_writer(&mut *output, message).expect("messages are plain data");
                output.push(b'\n');
            }
            Self::Bincode => {
                let start = output.len();
                output.extend([0; LENGTH_BYTES]);
                let length = bincode::serde::encode_into_std_write(message, output, bincode_format());
                let length = length.expect("messages are plain data") as u32;
                output[start..start + LENGTH_BYTES].copy_from_slice(&length.to_le_bytes());
            }
        }
    }
}

/// Finds messages in a stream whose bytes come in pieces.
#[derive(Debug)]
pub struct Decoder {
    encoding: Encoding,
    limit: usize,
    /// Of an unfinished message: the white space before it, and the bytes known not to end it.
    blank: usize,
    searched: usize,
}

impl Decoder {
    pub fn new(encoding: Encoding, limit: usize) -> Self {
        Self { encoding, limit, blank: 0, searched: 0 }
    }

    /// Takes the first message off `input`. After `None`, call again with the same bytes and more.
    pub fn decode<T: DeserializeOwned>(&mut self, input: &mut &[u8]) -> Result<Option<T>, DecodeError> {
        match self.encoding {
            Encoding::Json => self.decode_line(input),
            Encoding::Bincode => self.decode_frame(input),
        }
    }

    /// Blank lines count toward the next message's length, so that no stream of them goes on for ever.
    fn decode_line<T: DeserializeOwned>(&mut self, input: &mut &[u8]) -> Result<Option<T>, DecodeError> {
        if self.blank == self.searched {
            self.blank = input.len() - input[self.blank..].trim_ascii_start().len();
            self.searched = self.blank;
        }
        let end = memchr::memchr(b'\n', &input[self.searched..]).map(|offset| self.searched + offset);
        if end.unwrap_or(input.len()) > self.limit {
            return Err(DecodeError::TooLong(self.limit));
        }
        let Some(end) = end else {
            self.searched = input.len();
            return Ok(None);
        };
        let line = &input[self.blank..end];
        (*input, self.blank, self.searched) = (&input[end + 1..], 0, 0);
        Ok(Some(serde_json::from_slice(line)?))
    }

    fn decode_frame<T: DeserializeOwned>(&self, input: &mut &[u8]) -> Result<Option<T>, DecodeError> {
        let Some((&length, rest)) = input.split_first_chunk::<LENGTH_BYTES>() else { return Ok(None) };
        let length = u32::from_le_bytes(length) as usize;
        if length > self.limit {
            return Err(DecodeError::TooLong(self.limit));
        }
        let Some((frame, rest)) = rest.split_at_checked(length) else { return Ok(None) };
        *input = rest;
        // Borrowing checks each length against the frame before anything is allocated for it.
        match bincode::serde::borrow_decode_from_slice(frame, bincode_format())? {
            (message, used) if used == length => Ok(Some(message)),
            (_, used) => Err(DecodeError::LeftOver(length - used)),
        }
    }
}
