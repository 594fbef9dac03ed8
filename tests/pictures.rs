//! Pictures of levels and games.
