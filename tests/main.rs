//! The real binary against real git, one file a topic.
#![cfg(unix)]

mod agent_hooks;
mod anchors;
mod bad_input;
mod brain;
mod cache;
mod daily_loop;
mod faults;
mod forges;
mod guest;
mod handoffs;
mod harness;
mod health;
mod hook_managers;
mod hooks;
mod import;
mod languages;
mod manual;
mod mcp;
mod meaning;
mod merging;
mod plan;
mod properties;
mod reading;
mod recall;
mod released;
mod review;
mod setup;
mod setup_formatters;
mod setup_targets;
mod shapes;
mod writing;
