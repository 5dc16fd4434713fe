//! Tests from the outside: the public library and the real command. One program, so it links once.

mod bad_input;
mod commands;
mod contract;
mod dungeon;
mod guns;
mod playtest;
mod support;
