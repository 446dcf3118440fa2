//! `remember --edit`: the text that the editor starts from, and what is made of the result.

use anyhow::Result;

use super::changes::{Changes, knowledge_kind};
use super::{Destination, guess};
use crate::base::error::Code;
use crate::model::{Kind, Problem, encoding, markdown};
use crate::project::Project;

pub struct Template<'a> {
    /// What the flags gave.
    changes: &'a Changes,
    kind: Kind,
    text: String,
}

impl<'a> Template<'a> {
    /// A mistake in the flags fails here, before anyone has typed a text.
    pub fn of(project: &Project, to: &Destination, changes: &'a Changes) -> Result<Template<'a>> {
        let resolved = changes.resolve(project, to.scope_for(project, changes)?)?;
        let kind = match (&changes.kind, resolved.kind_as_successor(project)) {
            (Some(typed), _) => knowledge_kind(project, typed)?.kind,
            (None, Some(kind)) => kind,
            (None, None) => guess::kind(changes.title.as_deref().unwrap_or_default(), ""),
        };
        let custom = project
            .config()
            .types
            .iter()
            .find(|custom| custom.kind == kind);
        let text = custom.and_then(|custom| custom.template.as_deref());
        Ok(Template {
            changes,
            text: text.unwrap_or(built_in(&kind)).to_owned(),
            kind,
        })
    }

    /// What the editor opens on.
    pub fn draft(&self) -> String {
        let title = self.changes.title.as_deref().unwrap_or_default();
        let body = self.changes.body.as_deref().unwrap_or(self.text.trim_end());
        format!("# {title}\n\n{body}\n")
    }

    /// The flags' changes, with the title and the text that came back from the editor.
    pub fn filled_in(&self, edited: &[u8]) -> Result<Changes> {
        let mut text = encoding::plain_text(edited).map_err(Problem::into_error)?;
        let Some(title) = markdown::title(&text) else {
            return Err(
                Code::Invalid.because("the entry has no title", "begin with a line `# Title`")
            );
        };
        text.replace_range(title.range, "");

        // If the type was picked from a title, it stays the one whose template was shown.
        let had_title = self
            .changes
            .title
            .as_ref()
            .is_some_and(|title| !title.is_empty());
        let was_picked = had_title && self.changes.rejected.is_empty();
        Ok(Changes {
            title: Some(title.text),
            body: Some(without_unused(&text, &self.text)),
            kind: self
                .changes
                .kind
                .clone()
                .or(was_picked.then(|| self.kind.to_string())),
            ..self.changes.clone()
        })
    }
}

fn built_in(kind: &Kind) -> &'static str {
    match kind {
        Kind::Decision => include_str!("../../../templates/types/decision.md"),
        Kind::Lesson => include_str!("../../../templates/types/lesson.md"),
        Kind::Pattern => include_str!("../../../templates/types/pattern.md"),
        Kind::Convention => include_str!("../../../templates/types/convention.md"),
        Kind::Preference => include_str!("../../../templates/types/preference.md"),
        Kind::Issue => include_str!("../../../templates/types/issue.md"),
        _ => include_str!("../../../templates/types/context.md"),
    }
}

/// An edited text without the template's advice, and without those of its headings that were left
/// empty.
fn without_unused(text: &str, template: &str) -> String {
    let is_from_template = |line: &str| template.lines().any(|own| own.trim() == line.trim());
    let mut kept = String::new();
    let mut follows_advice = false;
    for line in text.split_inclusive('\n') {
        let is_advice = line.starts_with("<!--") && is_from_template(line);
        let is_second_gap = follows_advice && line.trim().is_empty() && kept.ends_with("\n\n");
        if !is_advice && !is_second_gap {
            kept += line;
        }
        follows_advice = is_advice;
    }
    let own = markdown::headings(template);
    markdown::without_sections(&kept, |heading, text| {
        text.is_empty() && own.iter().any(|own| own.text == heading)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_the_writer_added_stays_and_the_advice_goes() {
        let template = "<!-- Say why. -->\n\n## Rejected\n";
        let edited = "<!-- Say why. -->\nBecause.\n\n<!-- mine -->\n\n## Rejected\n\n## Mine\n";
        assert_eq!(
            without_unused(edited, template),
            "Because.\n\n<!-- mine -->\n\n## Mine\n"
        );
    }
}
