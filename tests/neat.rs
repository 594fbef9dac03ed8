//! Evolving and playing genomes.
