//! The experiments of "Monte Mario".
