//! One client's games, whichever protocol it speaks.

use std::time::Instant;

use mariod_engine::{GridSpec, Keys};
use mariod_protocol::{ClientMessage, ErrorCode, GameInfo, MAX_GRIDS, Observation, Outcome, Play, Refusal};

use crate::{Host, referee::Referee, window::Window};

/// A game, and how its client wants to see it.
pub(crate) struct Game {
    pub referee: Referee,
    pub info: GameInfo,
    pub grids: Vec<GridSpec>,
    is_reported: bool,
}

impl Game {
    pub fn observation(&self) -> Observation {
        let referee = &self.referee;
        let observation = Observation::of(&referee.world, &referee.level, &self.grids);
        Observation { budget_us: referee.budget_us(), missed_ticks: referee.missed_ticks(), ..observation }
    }
}

/// What a message is answered with. A game in it may be over.
pub(crate) enum Reply<'a> {
    Started(&'a Game),
    Played(&'a Game),
    /// The game had ended while this answer was awaited.
    TooLate(&'a Game),
    Refused(Refusal),
    Finished,
}

pub(crate) struct Session<H: Host> {
    host: H,
    game: Option<Game>,
    awaits_answer: bool,
}

impl<H: Host> Session<H> {
    pub fn new(host: H) -> Self {
        Self { host, game: None, awaits_answer: false }
    }

    pub fn receive(&mut self, message: ClientMessage, arrival: Window) -> Reply<'_> {
        match message {
            ClientMessage::Act(keys) => self.act(keys, arrival),
            ClientMessage::Play(wish) => {
                self.end_game(Outcome::BadMessage, arrival.earliest);
                self.start(wish)
            }
        }
    }

    fn start(&mut self, wish: Play) -> Reply<'_> {
        if wish.grids.len() > MAX_GRIDS {
            let reason = format!("{} grids were asked for; the limit is {MAX_GRIDS}", wish.grids.len());
            return Reply::Refused(Refusal::new(ErrorCode::BadOptions, reason));
        }
        let assignment = match self.host.next_game(&wish) {
            Ok(Some(assignment)) => assignment,
            Ok(None) => return Reply::Finished,
            Err(refusal) => return Reply::Refused(refusal),
        };
        let rules = &assignment.level.rules;
        let info = GameInfo {
            edition: rules.edition,
            grid: rules.grid,
            clock: assignment.clock,
            contest: assignment.contest,
        };
        let game = self.game.insert(Game {
            referee: Referee::new(assignment),
            info,
            grids: wish.grids,
            is_reported: false,
        });
        self.awaits_answer = !report_if_over(game, &mut self.host);
        Reply::Started(game)
    }

    fn act(&mut self, keys: Keys, arrival: Window) -> Reply<'_> {
        let Some(game) = self.game.as_mut().filter(|_| self.awaits_answer) else {
            return Reply::Refused(Refusal::new(ErrorCode::NoGame, "no game is running; send `play` first"));
        };
        let was_played = game.referee.answer(keys, arrival);
        self.awaits_answer = !report_if_over(game, &mut self.host);
        if was_played { Reply::Played(game) } else { Reply::TooLate(game) }
    }

    /// The last reply has left. This may be said again, with a narrower window.
    pub fn reply_left(&mut self, window: Window) {
        if let Some(game) = &mut self.game {
            game.referee.observation_left(window);
        }
    }

    /// When silence next has a consequence.
    pub fn deadline(&self) -> Option<Instant> {
        self.game.as_ref()?.referee.deadline()
    }

    /// No complete message had arrived before `instant`.
    pub fn silence_until(&mut self, instant: Instant) {
        if let Some(game) = &mut self.game {
            game.referee.silence_until(instant);
            report_if_over(game, &mut self.host);
        }
    }

    /// The client has stopped playing, at `instant` or later.
    pub fn end_game(&mut self, outcome: Outcome, instant: Instant) {
        self.silence_until(instant);
        self.close_game(outcome);
    }

    fn close_game(&mut self, outcome: Outcome) {
        if let Some(mut game) = self.game.take() {
            game.referee.give_up(outcome);
            report_if_over(&mut game, &mut self.host);
        }
    }

    pub fn bad_message(&mut self, reason: &str, instant: Instant) {
        self.end_game(Outcome::BadMessage, instant);
        self.host.bad_message(reason);
    }
}

/// A host hears of every game that it has dealt, however the connection ends.
impl<H: Host> Drop for Session<H> {
    fn drop(&mut self) {
        self.close_game(Outcome::Crashed);
    }
}

/// Returns whether the game is over.
fn report_if_over(game: &mut Game, host: &mut impl Host) -> bool {
    if game.referee.is_over() && !std::mem::replace(&mut game.is_reported, true) {
        host.game_over(&game.referee.result(), std::mem::take(&mut game.referee.recording));
    }
    game.is_reported
}
