//! The built-in learners.
