//! Many games on one connection, saved states and look-ahead.
