//! A world or a level as pixels.
