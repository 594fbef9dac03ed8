//! The Learning track.

use std::time::{Duration, Instant};

use crate::{
    Agent, Client, ClientMessage, Error, ErrorCode, GameResult, Lesson, MAX_CLIENT_MESSAGE, MAX_TRIALS,
    MAX_TRIALS_WEIGHT, Play, Refusal, ServerMessage, Trial, Trials, client::unpack,
};

/// An agent that practises on a level before it plays the game that counts.
pub trait Learner: Agent {
    /// Learns a new level. The error [`ErrorCode::QuotaSpent`] may be passed on: it only ends the practice.
    fn learn(&mut self, practice: &mut Practice) -> Result<(), Error>;
}

/// The practice games of one level.
pub struct Practice<'a> {
    client: &'a mut Client,
    lesson: Lesson,
    told: Instant,
}

impl Client {
    /// The level to learn, or `None` if there are no more. [`Client::play`] then plays its final game.
    /// A contest chooses the level itself.
    pub fn practice(&mut self, game: &Play) -> Result<Option<Practice<'_>>, Error> {
        let told = Instant::now();
        match self.ask(&ClientMessage::Learn(game.clone()))? {
            ServerMessage::Lesson(lesson) => Ok(Some(Practice { client: self, lesson, told })),
            reply => unpack!(reply, ServerMessage::Finished => None),
        }
    }

    /// Learns and plays `game` on an open daemon and returns its result, or every level of a contest.
    pub fn learn_all(&mut self, game: &Play, learner: &mut dyn Learner) -> Result<Option<GameResult>, Error> {
        while let Some(mut practice) = self.practice(game)? {
            if let Err(error) = learner.learn(&mut practice)
                && error.code() != Some(ErrorCode::QuotaSpent)
            {
                return Err(error);
            }
            let result = self.play(game, learner)?;
            if !self.is_in_contest {
                return Ok(result);
            }
        }
        Ok(None)
    }
}

impl Practice<'_> {
    /// What the daemon said of the level, with `games_left` kept up to date.
    pub fn lesson(&self) -> &Lesson {
        &self.lesson
    }

    pub fn games_left(&self) -> u32 {
        self.lesson.games_left
    }

    /// `None` if learning has no time limit.
    pub fn time_left(&self) -> Option<Duration> {
        self.lesson.time_left_ms.map(|left| Duration::from_millis(left).saturating_sub(self.told.elapsed()))
    }

    /// Plays one game tick by tick, without the clock.
    pub fn play(&mut self, agent: &mut dyn Agent) -> Result<GameResult, Error> {
        let (game, turn) =
            self.client.begin(&ClientMessage::Practice(agent.grids()))?.ok_or(Error::Unexpected)?;
        self.lesson.games_left = self.lesson.games_left.saturating_sub(1);
        self.client.play_out(&game, turn, agent)
    }

    /// Plays whole games, in as many messages as their size needs. More than are left is an error, and plays
    /// none. If the time runs out between two messages, there are fewer trials than sequences.
    pub fn submit(&mut self, mut trials: Trials) -> Result<Vec<Trial>, Error> {
        let (games, left) = (trials.sequences.len(), self.games_left());
        if games > left as usize {
            return Err(Refusal::quota_spent(games, left).into());
        }
        let mut waiting = std::mem::take(&mut trials.sequences).into_iter().peekable();
        let mut played = Vec::with_capacity(games);
        while let Some(first) = waiting.next() {
            let (mut weight, mut keys) = (trials.weight(&first, self.lesson.grid), first.0.len());
            let mut sequences = vec![first];
            while let Some(next) = waiting.next_if(|next| {
                weight += trials.weight(next, self.lesson.grid);
                keys += next.0.len();
                sequences.len() < MAX_TRIALS && weight <= MAX_TRIALS_WEIGHT && keys <= MAX_CLIENT_MESSAGE / 4
            }) {
                sequences.push(next);
            }
            let reply = match self.client.ask(&ClientMessage::Submit(Trials { sequences, ..trials.clone() }))
            {
                Err(error) if error.code() == Some(ErrorCode::QuotaSpent) && !played.is_empty() => break,
                reply => unpack!(reply?, ServerMessage::Trials(trials) => trials)?,
            };
            self.lesson.games_left -= reply.len() as u32;
            played.extend(reply);
        }
        Ok(played)
    }
}
