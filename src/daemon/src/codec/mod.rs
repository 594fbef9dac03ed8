//! Bytes to messages and replies to bytes, for both protocols.

mod classic;
mod classic_text;
mod lines;

use mariod_protocol::{
    ClientMessage, Decoder, Encoding, ErrorCode, MAX_CLIENT_MESSAGE, Refusal, ServerMessage, hello,
};

use crate::session::{Game, Reply};
use classic::Classic;
use lines::Lines;

/// What was at the front of the input.
pub(crate) enum Decoded {
    Incomplete,
    Message(ClientMessage),
    /// Something that the codec has dealt with by itself.
    Handled,
}

/// Why a connection ends on the daemon's side.
#[derive(Debug)]
pub(crate) enum Close {
    /// All is said and done.
    Goodbye,
    BadMessage(String),
}

pub(crate) enum Codec {
    /// The first line decides.
    Undecided(Lines),
    Classic(Box<Classic>),
    Native(Encoding, Decoder),
}

impl Codec {
    pub fn new() -> Self {
        Self::Undecided(Lines::default())
    }

    /// Takes one message off `input`. Whatever needs no session is answered in `output`.
    pub fn decode(&mut self, input: &mut &[u8], output: &mut Vec<u8>) -> Result<Decoded, Close> {
        match self {
            Self::Undecided(lines) => {
                let Some(line) = lines.next(input)? else { return Ok(Decoded::Incomplete) };
                *self = match line.text.strip_prefix(hello::PREFIX).filter(|_| line.ends_in_lone_lf) {
                    None => Self::Classic(Box::new(Classic::new(std::mem::take(lines)))),
                    Some(words) => {
                        let encoding = hello::parse(words).map_err(|refusal| {
                            output.extend(refusal.as_bytes());
                            Close::BadMessage(refusal.trim_end().to_owned())
                        })?;
                        output.extend(hello::ACCEPTED.as_bytes());
                        Self::Native(encoding, Decoder::new(encoding, MAX_CLIENT_MESSAGE))
                    }
                };
                Ok(Decoded::Handled)
            }
            Self::Classic(classic) => classic.decode(input, output),
            Self::Native(encoding, decoder) => match decoder.decode(input) {
                Ok(message) => Ok(message.map_or(Decoded::Incomplete, Decoded::Message)),
                Err(error) => {
                    // The error quotes the input, which may be megabytes long.
                    let reason: String = error.to_string().chars().take(300).collect();
                    encoding
                        .encode(&ServerMessage::Error(Refusal::new(ErrorCode::BadMessage, &reason)), output);
                    Err(Close::BadMessage(reason))
                }
            },
        }
    }

    pub fn encode(&mut self, reply: Reply, output: &mut Vec<u8>) -> Result<(), Close> {
        match self {
            Self::Undecided(_) => unreachable!("no message comes before the first line"),
            Self::Classic(classic) => return classic.encode(reply, output),
            Self::Native(encoding, _) => match reply {
                Reply::Started(game) => {
                    encoding.encode(&ServerMessage::Start(game.info), output);
                    encoding.encode(&state_of(game), output);
                }
                Reply::Played(game) | Reply::TooLate(game) => encoding.encode(&state_of(game), output),
                Reply::Refused(refusal) => encoding.encode(&ServerMessage::Error(refusal), output),
                Reply::Finished => encoding.encode(&ServerMessage::Finished, output),
            },
        }
        Ok(())
    }
}

fn state_of(game: &Game) -> ServerMessage {
    let observation = game.observation();
    match game.referee.is_over() {
        true => ServerMessage::GameOver { observation, result: Box::new(game.referee.result()) },
        false => ServerMessage::Observation(observation),
    }
}
