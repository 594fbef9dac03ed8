//! NeuroEvolution of Augmenting Topologies, after Kenneth Stanley and Risto Miikkulainen, and an agent that
//! plays with its networks.
//!
//! [`Genome`], [`Network`] and [`Population`] know nothing of the game. A [`Controller`] is a genome with the
//! [`View`] that feeds it.

mod agent;
mod controller;
mod genome;
mod mutation;
mod network;
mod population;
mod senses;

pub use agent::{Neat, OUTPUTS};
pub use controller::Controller;
pub use genome::{Genome, Hidden, Link, MAX_LINKS};
pub use mutation::{Innovations, Mutation};
pub use network::Network;
pub use population::{Population, Settings};
pub use senses::View;

#[cfg(test)]
mod tests;
