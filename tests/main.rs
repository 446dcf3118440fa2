//! The real binary against real git, one file a topic.
#![cfg(unix)]

mod bad_input;
mod daily_loop;
mod handoffs;
mod harness;
mod hook_managers;
mod hooks;
mod merging;
mod reading;
mod recall;
mod review;
mod writing;
