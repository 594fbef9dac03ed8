//! The robust agent.
