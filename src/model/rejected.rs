//! The options that a decision turned down: a list under the heading *Rejected*.

use std::collections::HashSet;

use super::markdown;
use crate::base::text::one_line;

pub const REJECTED: &str = "Rejected";

/// A text with more rejected options. Those that its list has are not repeated.
pub fn with_options(body: &str, options: &[String]) -> String {
    let section = markdown::section(body, REJECTED);
    let listed = section.clone().map_or("", |section| &body[section]);
    let bullet = markdown::last_bullet(listed);

    let items = listed
        .lines()
        .map(markdown::without_allow_mark)
        .filter_map(markdown::item_text);
    let mut known: HashSet<String> = items.map(str::to_owned).collect();
    let mut new_items = String::new();
    for option in options.iter().map(|option| one_line(option)) {
        if !option.is_empty() && known.insert(option.clone()) {
            new_items += &format!("{} {option}\n", bullet.unwrap_or('-'));
        }
    }
    if new_items.is_empty() {
        return body.to_owned();
    }
    let Some(section) = section else {
        return format!("{}\n\n## {REJECTED}\n\n{new_items}", markdown::closed(body));
    };
    let (above, below) = body.split_at(section.end);
    let gap = if bullet.is_some() { "" } else { "\n" };
    format!("{}\n{gap}{new_items}\n{below}", markdown::closed(above))
}

/// A new text for an entry. Unless it has rejected options of its own, it keeps the old text's.
pub fn keeping_options(old: &str, new: &str) -> String {
    match markdown::section(old, REJECTED) {
        Some(options) if markdown::section(new, REJECTED).is_none() => {
            format!(
                "{}\n\n## {REJECTED}\n{}",
                markdown::closed(new),
                &old[options]
            )
        }
        _ => new.to_owned(),
    }
}

/// A text with one more paragraph: at its end, or above rejected options that stand there, so that
/// it does not read as one of them.
pub fn with_paragraph(body: &str, paragraph: &str) -> String {
    let paragraph = markdown::trim_blank_lines(paragraph);
    if paragraph.is_empty() {
        return body.to_owned();
    }
    if markdown::section(body, REJECTED).is_some()
        && markdown::section(paragraph, REJECTED).is_some()
    {
        return with_options_of(body, paragraph);
    }
    match markdown::headings(body).pop() {
        Some(last) if last.text.eq_ignore_ascii_case(REJECTED) => {
            let (above, options) = body.split_at(last.range.start);
            format!(
                "{}\n\n{}\n\n{options}",
                above.trim_end(),
                markdown::closed(paragraph)
            )
        }
        _ => format!("{}\n\n{paragraph}", markdown::closed(body)),
    }
}

/// An entry has one list of options, so those that come with a paragraph join it.
fn with_options_of(body: &str, paragraph: &str) -> String {
    let mut body = body.to_owned();
    let mut rest = paragraph.to_owned();
    while let Some(new) = markdown::section(&rest, REJECTED)
        && let Some(old) = markdown::section(&body, REJECTED)
    {
        let options = markdown::closed(markdown::trim_blank_lines(&rest[new.clone()]));
        let (above, below) = body.split_at(old.end);
        let goes_on =
            markdown::last_bullet(above).is_some_and(|bullet| options.starts_with(bullet));
        let gap = if goes_on { "" } else { "\n" };
        body = format!("{}\n{gap}{options}\n\n{below}", markdown::closed(above));

        let heading = markdown::headings(&rest[..new.start]).pop();
        rest.replace_range(
            heading.map_or(0, |heading| heading.range.start)..new.end,
            "",
        );
    }
    with_paragraph(&body, &rest)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::model::markdown::awkward_text;

    fn options_of(body: &str) -> Vec<&str> {
        let section = markdown::section(body, REJECTED).unwrap();
        body[section]
            .lines()
            .filter_map(markdown::item_text)
            .collect()
    }

    #[test]
    fn an_option_is_a_repeat_only_of_one_in_the_list() {
        let options = ["Locks".to_owned(), "Locks".to_owned()];
        let body = with_options("We looked at:\n\n- Locks", &options);
        assert_eq!(options_of(&body), ["Locks"]);
        assert_eq!(with_options(&body, &options), body);
    }

    #[test]
    fn options_in_an_added_paragraph_join_the_list() {
        let body = with_paragraph(
            "Why.\n\n## Rejected\n\n- Locks",
            "More.\n\n## Rejected\n\n- Queues",
        );
        assert_eq!(
            body.trim_end(),
            "Why.\n\nMore.\n\n## Rejected\n\n- Locks\n- Queues"
        );
    }

    proptest! {
        #![proptest_config(ProptestConfig::with_cases(500))]

        #[test]
        fn options_outlive_any_text_around_them(
            [first, second, paragraph, option] in prop::array::uniform4(awkward_text())
        ) {
            let option = one_line(&option);
            prop_assume!(!option.is_empty());
            let [first, second, paragraph] =
                [first, second, paragraph].map(|text| text.replace(REJECTED, "Other"));
            let body = with_options(&first, &[option.clone(), "Last".to_owned()]);
            let body = with_paragraph(&keeping_options(&body, &second), &paragraph);
            prop_assert_eq!(options_of(&body), [option.as_str(), "Last"]);
        }
    }
}
