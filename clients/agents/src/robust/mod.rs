//! Planning under noise.
