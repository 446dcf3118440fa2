//! Running `git memory`, and reading its answers.

use serde_json::Value;

use super::{Output, Repo, each, text};

impl Repo {
    pub fn try_memory(&self, args: &[&str]) -> Output {
        self.try_git(&[&["memory"], args].concat())
    }

    #[track_caller]
    pub fn memory(&self, args: &[&str]) -> String {
        self.try_memory(args).ok().stdout
    }

    #[track_caller]
    pub fn json(&self, args: &[&str]) -> Value {
        serde_json::from_str(&self.memory(&[&["--json"], args].concat())).unwrap()
    }

    /// The error of a command that must fail with this code.
    #[track_caller]
    pub fn error(&self, code: &str, args: &[&str]) -> String {
        let output = self.try_memory(&[&["--json"], args].concat());
        let error = &serde_json::from_str::<Value>(&output.stdout).unwrap()["error"];
        let status = match code {
            "usage" => 2,
            "needs_approval" => 4,
            _ => 3,
        };
        assert_eq!(
            (error["code"].as_str(), output.status),
            (Some(code), status),
            "{args:?}: {output:?}"
        );
        assert!(!text(&error["hint"]).is_empty());
        format!("{}\n{}", text(&error["message"]), text(&error["hint"]))
    }

    /// Pastes the last command that a message gives between backticks into a shell.
    #[track_caller]
    pub fn follow_hint(&self, message: &str) {
        let command = message
            .rsplit('`')
            .nth(1)
            .unwrap_or_else(|| panic!("no command in {message}"));
        self.run("sh", &["-c", command], b"").ok();
    }

    /// Returns the new entry's id.
    #[track_caller]
    pub fn remember(&self, title: &str, flags: &[&str]) -> String {
        text(&self.json(&[&["remember"], flags, &["--", title]].concat())["entry"]["id"])
    }

    #[track_caller]
    pub fn entry(&self, name: &str) -> Value {
        self.json(&["show", name])["entry"].take()
    }

    #[track_caller]
    pub fn path_of(&self, name: &str) -> String {
        text(&self.entry(name)["path"])
    }

    /// The state of an entry's first anchor, and where its code is now if that is elsewhere.
    #[track_caller]
    pub fn verdict(&self, name: &str) -> String {
        let anchor = &self.entry(name)["anchors"][0];
        let state = text(&anchor["state"]);
        match anchor["now"].as_str() {
            Some(now) => format!("{state} {now}"),
            None => state,
        }
    }

    /// The titles that a listing command gives.
    #[track_caller]
    pub fn titles(&self, args: &[&str]) -> Vec<String> {
        each(&self.json(args)["entries"], "title")
    }
}
