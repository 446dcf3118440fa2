//! The real binary against real git, one file a topic.
#![cfg(unix)]

mod agent_hooks;
mod anchors;
mod bad_input;
mod brain;
mod cache;
mod daily_loop;
mod forges;
mod handoffs;
mod harness;
mod health;
mod hook_managers;
mod hooks;
mod import;
mod languages;
mod mcp;
mod meaning;
mod merging;
mod plan;
mod reading;
mod recall;
mod review;
mod setup;
mod writing;
