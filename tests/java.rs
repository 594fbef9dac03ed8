//! The Java library and bridge.
