//! Writing the config's `plan`, with every other line kept.

use super::Store;
use super::config::{CONFIG, Config};
use crate::model::{Problem, ProblemCode, encoding, markdown, yaml};

impl Store {
    /// The config's name in the store, and its bytes with `plan` set to this place.
    pub fn config_with_plan(&self, place: &str) -> Result<(&'static str, Vec<u8>), Problem> {
        let old = self.read(CONFIG)?.unwrap_or_default();
        let new = with_plan(&old, place).map_err(|problem| problem.at(self.path(CONFIG)))?;
        Ok((CONFIG, new))
    }
}

/// The setting replaces an earlier one, or else the example in a comment.
fn with_plan(config: &[u8], place: &str) -> Result<Vec<u8>, Problem> {
    let (mut text, encoding) = encoding::decode(config)?;
    let setting = format!("plan: {}", yaml::scalar(place));
    let old_line = ["plan:", "# plan: docs/ROADMAP.md"]
        .iter()
        .find_map(|opening| {
            let (start, line) =
                markdown::lines(&text).find(|(_, line)| line.starts_with(opening))?;
            Some(start..start + line.trim_end().len())
        });
    let line_end = encoding::line_end(&text);
    match old_line {
        Some(range) => text.replace_range(range, &setting),
        None if text.is_empty() || text.ends_with('\n') => text += &format!("{setting}{line_end}"),
        None => text += &format!("{line_end}{setting}{line_end}"),
    }
    let new = encoding.encode(&text);
    if Config::parse(&new).is_ok_and(|config| config.plan.as_deref() == Some(place)) {
        return Ok(new);
    }
    let message = "`plan` cannot be added safely to the config as it is laid out";
    let remedy = format!("add `{setting}` by hand");
    Err(Problem::error(ProblemCode::Config, 1, message, remedy))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_plan_takes_the_place_of_an_earlier_one_or_goes_last() {
        for (old, new) in [
            ("format: 1", "format: 1\nplan: A.md\n"),
            ("plan: B.md\r\nformat: 1\r\n", "plan: A.md\r\nformat: 1\r\n"),
            ("# plan: docs/ROADMAP.md\n# x\n", "plan: A.md\n# x\n"),
        ] {
            assert_eq!(with_plan(old.as_bytes(), "A.md").unwrap(), new.as_bytes());
        }
        assert!(with_plan(b"{format: 1}\n", "A.md").is_err());
    }
}
