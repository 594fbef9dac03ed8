//! Agents of the Learning track.
