//! The binary, driven from outside over real sockets and processes.

mod classic;
mod clock;
mod compete;
mod faults;
mod native;
mod suites;
mod support;
mod tools;
