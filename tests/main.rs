//! The real binary against real git, one file a topic.
#![cfg(unix)]

mod anchors;
mod bad_input;
mod cache;
mod daily_loop;
mod forges;
mod handoffs;
mod harness;
mod health;
mod hook_managers;
mod hooks;
mod languages;
mod meaning;
mod merging;
mod plan;
mod reading;
mod recall;
mod review;
mod writing;
