//! Training and breeding NEAT controllers.
