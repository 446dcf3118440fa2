//! package.json, deno.json and composer.json.

use jsonc_parser::cst::CstRootNode;
use serde_json::Value;

use super::{Scripts, file_name, programs, script_words};
use crate::model::citations::Runner;

const DEPENDENCIES: [&str; 4] = [
    "dependencies",
    "devDependencies",
    "optionalDependencies",
    "peerDependencies",
];

/// Whether this is the file that `start` runs when there is no such script.
pub fn is_server(path: &str) -> bool {
    file_name(path) == "server.js"
}

pub fn read(scripts: &mut Scripts, runner: Runner, text: &str) -> Option<()> {
    let with_comments = || {
        CstRootNode::parse(text, &Default::default())
            .ok()?
            .to_serde_value()
    };
    let json: Value = serde_json::from_str(text).ok().or_else(with_comments)?;
    let json = json.as_object()?;
    let members = |key: &str| {
        json.get(key)
            .and_then(Value::as_object)
            .into_iter()
            .flatten()
    };
    if runner == Runner::Yarn {
        let packages = DEPENDENCIES
            .into_iter()
            .flat_map(members)
            .map(|(name, _)| name.as_str());
        // A single program is called as its package is.
        let has_one = json.get("bin").is_some_and(Value::is_string);
        let own = json.get("name").and_then(Value::as_str).filter(|_| has_one);
        scripts
            .possible
            .extend(packages.chain(own).flat_map(programs::of));
        scripts
            .possible
            .extend(members("bin").map(|(name, _)| name.clone()));
    }
    for (name, body) in members("scripts").chain(members("tasks")) {
        let command = body.as_str().filter(|_| runner == Runner::Yarn);
        scripts.define_beside_programs(name, command.unwrap_or_default(), &body.to_string());
    }
    for (_, aliases) in members("scripts-aliases") {
        scripts
            .possible
            .extend(script_words(&aliases.to_string()).map(str::to_owned));
    }
    if matches!(runner, Runner::Npm | Runner::Yarn) {
        // Both have a default.
        scripts.allow("env");
        if scripts.defines("start") {
            scripts.allow("restart");
        }
    }
    Some(())
}
