//! What a command printed, and assertions on it.

use serde_json::Value;

#[derive(Debug)]
pub struct Output {
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Output {
    #[track_caller]
    pub fn ok(self) -> Output {
        self.exits(0)
    }

    #[track_caller]
    pub fn exits(self, status: i32) -> Output {
        assert_eq!(self.status, status, "{}", self.all());
        self
    }

    pub fn all(&self) -> String {
        format!("{}{}", self.stdout, self.stderr)
    }
}

/// Assertions on text that show the whole of it when they fail.
pub trait Text {
    fn has(&self, part: &str) -> &str;
    fn lacks(&self, part: &str) -> &str;
}

impl Text for str {
    #[track_caller]
    fn has(&self, part: &str) -> &str {
        assert!(!part.is_empty(), "every text has the empty string");
        assert!(self.contains(part), "expected {part:?} in:\n{self}");
        self
    }

    #[track_caller]
    fn lacks(&self, part: &str) -> &str {
        assert!(!part.is_empty(), "no text lacks the empty string");
        assert!(!self.contains(part), "did not expect {part:?} in:\n{self}");
        self
    }
}

#[track_caller]
pub fn text(value: &Value) -> String {
    value
        .as_str()
        .unwrap_or_else(|| panic!("{value} is not text"))
        .to_owned()
}

/// One text field of each object in a list.
#[track_caller]
pub fn each(list: &Value, field: &str) -> Vec<String> {
    list.as_array()
        .unwrap_or_else(|| panic!("{list} is not a list"))
        .iter()
        .map(|item| text(&item[field]))
        .collect()
}
