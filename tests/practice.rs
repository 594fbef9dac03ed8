//! The messages of the Learning track.
