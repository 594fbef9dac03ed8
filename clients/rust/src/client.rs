use std::net::ToSocketAddrs;

use crate::{
    Agent, Batch, ClientMessage, Connection, Encoding, Error, Explained, Forecast, GameInfo, GameResult,
    Keys, LookAhead, MAX_POINTS_IN_ANSWER, Observation, Picture, Play, Sequence, ServerMessage, Steps,
    trim_paths,
};

/// An observation, and the result if the game is over.
#[derive(Clone, Debug, PartialEq)]
pub struct Turn {
    pub observation: Observation,
    pub result: Option<Box<GameResult>>,
}

/// Plays whole games with an [`Agent`], or goes step by step.
pub struct Client {
    connection: Connection,
    pub(crate) is_in_contest: bool,
    sends_paths: bool,
}

impl From<Connection> for Client {
    fn from(connection: Connection) -> Self {
        Self { connection, is_in_contest: false, sends_paths: false }
    }
}

/// Unpacks the one reply that fits.
macro_rules! unpack {
    ($reply:expr, $pattern:pat => $value:expr) => {
        match $reply {
            $pattern => Ok($value),
            _ => Err(Error::Unexpected),
        }
    };
}
pub(crate) use unpack;

impl Client {
    /// Connects with the token in `MARIOD_TOKEN`, if that is set.
    pub fn connect(address: impl ToSocketAddrs) -> Result<Self, Error> {
        Connection::open(address, Encoding::Bincode).map(Self::from)
    }

    /// Whether answers carry what [`Agent::considered`] gives. At first they do not.
    pub fn send_paths(&mut self, sends_paths: bool) {
        self.sends_paths = sends_paths;
    }

    /// Plays one game, with the agent's grids. `None` means that a contest has no more games for it.
    pub fn play(&mut self, game: &Play, agent: &mut dyn Agent) -> Result<Option<GameResult>, Error> {
        let start = self.start(Play { grids: agent.grids(), ..game.clone() })?;
        start.map(|(game, turn)| self.play_out(&game, turn, agent)).transpose()
    }

    /// Plays `game` on an open daemon and returns its result, or plays every game of a contest.
    pub fn play_all(&mut self, game: &Play, agent: &mut dyn Agent) -> Result<Option<GameResult>, Error> {
        loop {
            let result = self.play(game, agent)?;
            if result.is_none() || !self.is_in_contest {
                return Ok(result);
            }
        }
    }

    pub(crate) fn play_out(
        &mut self,
        game: &GameInfo,
        mut turn: Turn,
        agent: &mut dyn Agent,
    ) -> Result<GameResult, Error> {
        agent.start(game);
        loop {
            if let Some(result) = turn.result {
                agent.finish(&result);
                return Ok(*result);
            }
            let keys = agent.act(&turn.observation);
            let mut paths = if self.sends_paths { agent.considered() } else { Vec::new() };
            turn = match trim_paths(&mut paths, MAX_POINTS_IN_ANSWER) {
                0 => self.act(keys)?,
                _ => turn_of(self.ask(&ClientMessage::ActExplained(Explained { keys, paths }))?)?,
            };
        }
    }

    /// Starts a game to be played with [`Client::act`]. `None` means that a contest has no more.
    pub fn start(&mut self, game: Play) -> Result<Option<(GameInfo, Turn)>, Error> {
        self.begin(&ClientMessage::Play(game))
    }

    pub(crate) fn begin(&mut self, message: &ClientMessage) -> Result<Option<(GameInfo, Turn)>, Error> {
        match self.ask(message)? {
            ServerMessage::Start(game) => {
                self.is_in_contest = game.contest;
                Ok(Some((game, turn_of(self.connection.receive()?)?)))
            }
            reply => unpack!(reply, ServerMessage::Finished => None),
        }
    }

    pub fn act(&mut self, keys: Keys) -> Result<Turn, Error> {
        turn_of(self.ask(&ClientMessage::Act(keys))?)
    }

    /// Where each sequence would end, judging by what is on the screen. The clock keeps running.
    pub fn look_ahead(&mut self, request: LookAhead) -> Result<Vec<Forecast>, Error> {
        unpack!(self.ask(&ClientMessage::LookAhead(request))?, ServerMessage::Forecasts(all) => all)
    }

    /// Keeps the state of an untimed game, until another game starts.
    pub fn save(&mut self, slot: u16) -> Result<(), Error> {
        unpack!(self.ask(&ClientMessage::Save(slot))?, ServerMessage::Saved => ())
    }

    pub fn restore(&mut self, slot: u16) -> Result<Turn, Error> {
        turn_of(self.ask(&ClientMessage::Restore(slot))?)
    }

    /// The screen of a game of the batch, or with 0 of a single untimed game.
    pub fn picture(&mut self, game: u32) -> Result<Picture, Error> {
        unpack!(self.ask(&ClientMessage::Picture(game))?, ServerMessage::Picture(picture) => picture)
    }

    /// Starts many untimed games, to be played with [`Client::step`].
    pub fn start_batch(&mut self, batch: Batch) -> Result<(GameInfo, Steps), Error> {
        let game = unpack!(self.ask(&ClientMessage::Batch(batch))?, ServerMessage::Start(game) => game)?;
        unpack!(self.connection.receive()?, ServerMessage::Steps(steps) => (game, steps))
    }

    /// Steps the batch, with one entry of `keys` for each game.
    pub fn step(&mut self, keys: Sequence) -> Result<Steps, Error> {
        unpack!(self.ask(&ClientMessage::Step(keys))?, ServerMessage::Steps(steps) => steps)
    }

    pub(crate) fn ask(&mut self, message: &ClientMessage) -> Result<ServerMessage, Error> {
        self.connection.send(message)?;
        match self.connection.receive()? {
            ServerMessage::Error(refusal) => Err(refusal.into()),
            reply => Ok(reply),
        }
    }
}

fn turn_of(reply: ServerMessage) -> Result<Turn, Error> {
    match reply {
        ServerMessage::GameOver { observation, result } => Ok(Turn { observation, result: Some(result) }),
        reply => {
            unpack!(reply, ServerMessage::Observation(observation) => Turn { observation, result: None })
        }
    }
}
