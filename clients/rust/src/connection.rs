use std::{
    io::{self, BufRead, BufReader, Read, Write},
    net::{TcpStream, ToSocketAddrs},
};

use mariod_protocol::{
    ClientMessage, DecodeError, Decoder, Encoding, ErrorCode, MAX_SERVER_MESSAGE, Refusal, ServerMessage,
    TOKEN_VARIABLE, hello,
};

const LONGEST_HELLO_ANSWER: u64 = 4096;
const READ_SIZE: usize = 1 << 16;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Io(#[from] io::Error),
    #[error("the daemon closed the connection")]
    Closed,
    #[error("the server did not accept the native protocol; it said {0:?}")]
    Hello(String),
    #[error("the daemon turned this client away: {0}")]
    TurnedAway(String),
    #[error("the token has a control character in it")]
    BadToken,
    #[error("the daemon's answer is not one to the message that was sent")]
    Unexpected,
    #[error("the daemon's answer is unreadable: {0}")]
    Unreadable(#[from] DecodeError),
    #[error(transparent)]
    Refused(#[from] Refusal),
}

impl Error {
    /// The daemon's reason, if it refused a message.
    pub fn code(&self) -> Option<ErrorCode> {
        if let Self::Refused(refusal) = self { Some(refusal.code) } else { None }
    }
}

/// A blocking native connection that sends and receives single messages.
pub struct Connection {
    stream: BufReader<TcpStream>,
    encoding: Encoding,
    decoder: Decoder,
    inbox: Vec<u8>,
    outbox: Vec<u8>,
}

impl Connection {
    /// Connects with the token in `MARIOD_TOKEN`, if that is set.
    pub fn open(address: impl ToSocketAddrs, encoding: Encoding) -> Result<Self, Error> {
        Self::open_with_token(address, encoding, &std::env::var(TOKEN_VARIABLE).unwrap_or_default())
    }

    pub fn open_with_token(
        address: impl ToSocketAddrs,
        encoding: Encoding,
        token: &str,
    ) -> Result<Self, Error> {
        let token = token.trim();
        if token.contains(char::is_control) {
            return Err(Error::BadToken);
        }
        let mut stream = TcpStream::connect(address)?;
        stream.set_nodelay(true)?;
        stream.write_all(hello::line(encoding, token).as_bytes())?;
        let (mut stream, mut answer) = (BufReader::with_capacity(READ_SIZE, stream), Vec::new());
        if stream.by_ref().take(LONGEST_HELLO_ANSWER).read_until(b'\n', &mut answer)? == 0 {
            return Err(Error::Closed);
        }
        let answer = answer.strip_prefix(hello::GREETING).unwrap_or(&answer);
        if answer != hello::ACCEPTED.as_bytes() {
            let answer = String::from_utf8_lossy(answer);
            return Err(match answer.trim_end().strip_prefix(hello::REFUSED) {
                Some(reason) => Error::TurnedAway(reason.to_owned()),
                None => Error::Hello(answer.trim_end().to_owned()),
            });
        }
        let decoder = Decoder::new(encoding, MAX_SERVER_MESSAGE);
        Ok(Self { stream, encoding, decoder, inbox: Vec::new(), outbox: Vec::new() })
    }

    pub fn send(&mut self, message: &ClientMessage) -> Result<(), Error> {
        self.outbox.clear();
        self.encoding.encode(message, &mut self.outbox);
        Ok(self.stream.get_mut().write_all(&self.outbox)?)
    }

    pub fn receive(&mut self) -> Result<ServerMessage, Error> {
        loop {
            let mut unread = &self.inbox[..];
            let message = self.decoder.decode(&mut unread)?;
            self.inbox.drain(..self.inbox.len() - unread.len());
            if let Some(message) = message {
                return Ok(message);
            }
            let received = match self.stream.fill_buf() {
                Ok([]) => return Err(Error::Closed),
                Err(error) if error.kind() == io::ErrorKind::Interrupted => continue,
                received => received?,
            };
            self.inbox.extend_from_slice(received);
            let length = received.len();
            self.stream.consume(length);
        }
    }
}
