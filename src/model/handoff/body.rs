//! A handoff's text, cut once at our headings.
//!
//! People edit handoffs, so each part keeps its text as it was written, and a body that nobody
//! changes gives back the same bytes. A change replaces the text of one part, and cannot move the
//! cuts.

use super::generated::{self, Typed};
use super::notes::{self, Summary};
use super::questions::{self, Listed, Question};
use super::section::{NONE_RECORDED, NOTHING_PENDING, Section};
use super::tested::command_run_in;
use super::{list, steps};
use crate::model::markdown;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Body {
    /// What stands above the first section: the summary, and those before it.
    notes: String,
    parts: Vec<Part>,
}

/// One of our headings, and what follows it up to the next. People's own headings stay inside.
#[derive(Clone, Debug, PartialEq, Eq)]
struct Part {
    section: Section,
    heading: String,
    text: String,
}

/// A handoff's text in two parts, which together hold all that it has to tell.
pub struct ForReviewer {
    /// What is tested and what is open, and then the summary.
    pub lead: String,
    pub rest: String,
}

impl Body {
    pub fn new(text: &str) -> Body {
        let text = with_sections_outside_blocks(&format!("{}\n", text.trim_end()));
        let mut cuts = Vec::new();
        for heading in markdown::headings(&text) {
            cuts.extend(Section::named(&heading.text).map(|section| (section, heading.range)));
        }
        // Of two headings with one name the last is ours. At the top, the other is part of a
        // summary that was typed into the file.
        let is_repeated_below =
            |at: usize| cuts[at + 1..].iter().any(|later| later.0 == cuts[at].0);
        let in_summary = (0..cuts.len())
            .take_while(|&at| is_repeated_below(at))
            .count();

        let mut parts = Vec::new();
        let mut end = text.len();
        for (section, heading) in cuts.into_iter().skip(in_summary).rev() {
            parts.push(Part {
                section,
                heading: text[heading.clone()].to_owned(),
                text: text[heading.end..end].to_owned(),
            });
            end = heading.start;
        }
        parts.reverse();
        Body {
            notes: text[..end].to_owned(),
            parts,
        }
    }

    /// Every section, with nothing in it.
    pub fn blank() -> Body {
        let mut text = String::new();
        for section in Section::ALL {
            let level = if section.is_subsection() { "###" } else { "##" };
            text += &format!("{level} {}\n\n", section.name());
            if section != Section::WhatChanged {
                text += &format!("{NONE_RECORDED}\n\n");
            }
        }
        Body::new(&text)
    }

    pub fn text(&self) -> String {
        let mut text = self.notes.clone();
        for part in &self.parts {
            text += &part.heading;
            text += &part.text;
        }
        text
    }

    /// What says something: the text without markers, empty sections, the restart prompt, and how
    /// far it was pushed.
    pub fn prose(&self) -> String {
        let mut prose = markdown::without_allow_marks(&markdown::from_quotations(&self.notes));
        let says_something = |part: &Part| {
            ![Section::Restart, Section::Published].contains(&part.section)
                && !list::shown_lines(&part.text).is_empty()
        };
        let has_changes = self
            .parts
            .iter()
            .any(|part| part.section.is_subsection() && says_something(part));
        for part in &self.parts {
            if says_something(part) || part.section == Section::WhatChanged && has_changes {
                prose += &part.heading;
                prose += &markdown::without_markers(&part.text);
            }
        }
        prose
    }

    pub fn for_reviewer(&self) -> ForReviewer {
        let leading = [
            Section::Tested,
            Section::Questions,
            Section::Next,
            Section::Pending,
        ];
        let headed = |name: &str, text: &str| match markdown::trim_blank_lines(text) {
            "" => String::new(),
            text => format!("## {name}\n\n{text}\n\n"),
        };
        let Summary { latest, earlier } = self.summary();
        let mut lead = headed("Summary", &latest);
        let mut rest = headed("Earlier notes", &earlier);
        if self.lines(Section::Tested).is_empty() {
            lead += &headed(Section::Tested.name(), NONE_RECORDED);
        }
        let mut parts = Vec::from_iter(&self.parts);
        parts.retain(|part| {
            let lines = list::shown_lines(&part.text);
            !lines.is_empty() && lines != [NOTHING_PENDING]
        });
        for section in leading {
            for part in parts.extract_if(.., |part| part.section == section) {
                lead += &headed(section.name(), &part.text);
            }
        }
        for part in parts {
            rest += &headed(part.section.name(), &part.text);
        }
        ForReviewer { lead, rest }
    }

    /// Whether this has every line that people typed in another. A question may have been answered
    /// since, and a command may have been run again.
    pub fn has_all_typed_in(&self, earlier: &Body) -> bool {
        let mut typed = earlier.notes.clone();
        for part in &earlier.parts {
            let Typed { above, below } = Typed::around_generated(&part.text);
            typed += &format!("\n{above}\n{below}");
        }
        let text = self.text();
        let words = |line: &str| markdown::item_text(line).unwrap_or(line).trim().to_owned();
        let present = Vec::from_iter(text.lines().map(words));
        typed.lines().map(words).all(|old| {
            let became = |new: &String| {
                *new == old
                    || new.starts_with(&format!("~~{old}~~"))
                    || command_run_in(&old).is_some_and(|it| command_run_in(new) == Some(it))
            };
            old.is_empty() || present.iter().any(became)
        })
    }

    pub fn has(&self, section: Section) -> bool {
        self.position(section).is_some()
    }

    /// A section's lines as a reader sees them.
    pub fn lines(&self, section: Section) -> Vec<String> {
        list::shown_lines(self.text_of(section))
    }

    pub fn summary(&self) -> Summary {
        notes::read(&self.notes)
    }

    /// Puts a summary on top. `summary` gives it back as it is, whatever it holds.
    pub fn add_summary(&mut self, text: &str) {
        self.notes = notes::with_summary(&self.notes, text);
    }

    /// Replaces the lines that an earlier run generated in a section, and nothing that people
    /// typed.
    pub fn set_generated(&mut self, section: Section, lines: &[String]) {
        let Typed { above, below } = Typed::around_generated(self.text_of(section));
        self.set(section, &[&above, &generated::block(lines), &below]);
    }

    /// Adds a list item, in place of those whose text `is_replaced` accepts.
    pub fn add_item(&mut self, section: Section, item: &str, is_replaced: impl Fn(&str) -> bool) {
        let text = list::with_item(self.text_of(section), item, is_replaced);
        self.set(section, &[&text]);
    }

    /// The steps that were named last.
    pub fn next_steps(&self) -> Vec<String> {
        steps::read(self.text_of(Section::Next)).next
    }

    /// The steps that were named before those, and may be done.
    pub fn earlier_steps(&self) -> Vec<String> {
        steps::read(self.text_of(Section::Next)).earlier
    }

    /// Puts new steps on top. Those that were there move below them, since every typed word is
    /// kept.
    pub fn set_next_steps(&mut self, new: &[String]) {
        if !new.is_empty() && new != self.next_steps() {
            let text = steps::with_next(self.text_of(Section::Next), new);
            self.set(Section::Next, &[&text]);
        }
    }

    /// The texts of the questions that have an answer.
    pub fn answered_questions(&self) -> Vec<String> {
        let answered = self
            .questions()
            .into_iter()
            .filter(|it| it.answer.is_some());
        answered.map(|listed| listed.text).collect()
    }

    pub fn open_questions(&self) -> Vec<Question> {
        questions::open(self.text_of(Section::Questions))
    }

    /// The open ones, and the answered ones.
    pub fn questions(&self) -> Vec<Listed> {
        questions::all(self.text_of(Section::Questions))
    }

    /// The highest number that a question has had here, answered or not.
    pub fn last_question(&self) -> usize {
        questions::highest_number(self.text_of(Section::Questions))
    }

    pub fn add_question(&mut self, number: usize, text: &str) {
        let item = format!("Q{number}. {text}");
        self.add_item(Section::Questions, &item, |old| old == item);
    }

    /// Gives a question that was typed in by hand its number.
    pub fn number_question(&mut self, question: &Question, number: usize) {
        self.rewrite_question(question, |text| format!("Q{number}. {text}"));
    }

    pub fn answer(&mut self, question: &Question, note: &str) {
        self.rewrite_question(question, |text| format!("~~{text}~~ {note}"));
    }

    fn rewrite_question(&mut self, question: &Question, rewrite: impl Fn(&str) -> String) {
        let text = questions::rewritten(self.text_of(Section::Questions), question, rewrite);
        self.set(Section::Questions, &[&text]);
    }

    fn position(&self, section: Section) -> Option<usize> {
        self.parts.iter().rposition(|part| part.section == section)
    }

    fn text_of(&self, section: Section) -> &str {
        self.position(section).map_or("", |at| &self.parts[at].text)
    }

    /// Makes a section hold these paragraphs. A section that someone deleted comes back at the end.
    fn set(&mut self, section: Section, paragraphs: &[&str]) {
        let mut filled = Vec::new();
        for paragraph in paragraphs {
            let paragraph = markdown::trim_blank_lines(paragraph);
            if !paragraph.is_empty() {
                filled.push(markdown::closed(paragraph));
            }
        }
        if filled.is_empty() {
            filled.push(NONE_RECORDED.to_owned());
        }
        let at = self
            .position(section)
            .unwrap_or_else(|| self.add_part(section));
        let gap = if at + 1 < self.parts.len() { "\n" } else { "" };
        self.parts[at].text = format!("\n{}\n{gap}", filled.join("\n\n"));
    }

    fn add_part(&mut self, section: Section) -> usize {
        let above = match self.parts.last_mut() {
            Some(last) => &mut last.text,
            None => &mut self.notes,
        };
        *above = markdown::closed(above) + "\n\n";
        self.parts.push(Part {
            section,
            heading: format!("## {}\n", section.name()),
            text: String::new(),
        });
        self.parts.len() - 1
    }
}

/// Someone who edits a handoff may leave a code fence open, which would swallow every section below
/// it. Such a block is ended above the first of our headings in it.
fn with_sections_outside_blocks(text: &str) -> String {
    let Some(block) = markdown::open_block(text) else {
        return text.to_owned();
    };
    for (start, line) in markdown::lines(&text[block..]) {
        let heading = line.strip_prefix("## ").or(line.strip_prefix("### "));
        if heading.is_some_and(|name| Section::named(name.trim()).is_some()) {
            let (above, below) = text.split_at(block + start);
            return format!("{}\n\n{below}", markdown::closed(above));
        }
    }
    text.to_owned()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::base::text::one_line;
    use crate::model::markdown::awkward_text;

    /// The body as the next command finds it.
    fn reread(body: &Body) -> Body {
        Body::new(&body.text())
    }

    #[test]
    fn generated_lines_are_replaced_and_typed_ones_stay() {
        let mut body = Body::blank();
        body.set_generated(Section::Files, &["- a.py".to_owned()]);
        let mut body = Body::new(&body.text().replace("- a.py\n", "- a.py\n- by hand\n"));
        body.set_generated(Section::Files, &["- b.py".to_owned()]);
        assert_eq!(reread(&body).lines(Section::Files), ["- b.py", "- by hand"]);
    }

    #[test]
    fn a_summary_typed_with_one_of_our_headings_is_still_the_summary() {
        let typed = "Did it.\n\n## Next steps\n1. Deploy";
        let body = Body::new(&format!("{typed}\n\n{}", Body::blank().text()));
        assert_eq!(body.summary().latest, typed);
        assert!(body.next_steps().is_empty());
    }

    #[test]
    fn a_section_added_below_an_open_fence_can_be_read() {
        let mut body = Body::new("Log:\n```\nboom");
        body.set_next_steps(&["Mend it".to_owned()]);
        assert_eq!(reread(&body).next_steps(), ["Mend it"]);
    }

    #[test]
    fn a_fence_left_open_by_hand_does_not_swallow_the_sections() {
        let mut body = Body::blank();
        body.add_question(1, "Which?");
        let body = Body::new(&format!("Log:\n```sh\nboom\n\n{}", body.text()));
        assert_eq!(body.summary().latest, "Log:\n```sh\nboom\n```");
        assert_eq!(body.open_questions()[0].text, "Which?");
    }

    #[test]
    fn an_answered_question_is_closed_and_keeps_its_number() {
        let mut body = Body::blank();
        body.add_question(7, "Which currency?");
        body.answer(&body.open_questions()[0], "Euro");
        assert!(body.open_questions().is_empty());
        assert_eq!(body.last_question(), 7);
    }

    proptest! {
        #![proptest_config(ProptestConfig::with_cases(500))]

        #[test]
        fn a_text_that_nobody_changes_keeps_its_bytes(text in awkward_text()) {
            prop_assume!(markdown::missing_end(&text).is_none());
            prop_assert_eq!(Body::new(&text).text(), format!("{}\n", text.trim_end()));
        }

        #[test]
        fn whatever_is_given_comes_back_and_disturbs_nothing(
            [first, second, step, question] in prop::array::uniform4(awkward_text())
        ) {
            let (step, question) = (one_line(&step), one_line(&question));
            let given = [&first, &second, &step, &question];
            prop_assume!(given.iter().all(|text| !text.trim().is_empty()));
            prop_assume!(first.trim() != second.trim());
            let mut body = Body::blank();
            body.add_summary(&first);
            body.set_next_steps(std::slice::from_ref(&step));
            body.add_question(1, &question);

            let mut body = reread(&body);
            body.add_summary(&second);
            body.set_next_steps(&["Then this".to_owned()]);
            body.set_generated(Section::Files, &["- a.py".to_owned()]);

            let body = reread(&body);
            prop_assert_eq!(body.parts.len(), Section::ALL.len());
            prop_assert_eq!(body.summary().latest, markdown::trim_blank_lines(&second));
            prop_assert_eq!(body.summary().earlier, markdown::trim_blank_lines(&first));
            prop_assert_eq!(body.next_steps(), ["Then this"]);
            prop_assert_eq!(body.earlier_steps(), [step]);
            prop_assert_eq!(&body.open_questions()[0].text, &question);
            prop_assert_eq!(body.lines(Section::Files), ["- a.py"]);
        }
    }
}
