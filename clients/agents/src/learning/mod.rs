//! The agents of the Learning track, as plain libraries over [`Arena`].
//!
//! They see only what practice games show. What they learn is a sequence of keys, which [`Rote`] plays.

pub mod ga;
pub mod learner;
mod rote;
mod training;

pub use rote::{Likeness, Recital, Rote};
pub use training::{Arena, Best, Progress, Training};
