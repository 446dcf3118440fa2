//! The tools. Each is a struct of its arguments, whose doc comments are what agents read about it.
//! None runs a command, commits, deletes, takes the name of a file to read, or does what a person
//! has to approve.

mod learn;
mod read;
mod remember;
mod report;
mod task;
mod write;

use super::tool::Tool;

/// In the order in which `tools/list` gives them.
pub fn all() -> Vec<Tool> {
    vec![
        Tool::of::<read::Brief>(),
        Tool::of::<read::Recall>(),
        Tool::of::<read::Why>(),
        Tool::of::<read::Show>(),
        Tool::of::<remember::Remember>(),
        Tool::of::<write::Forget>(),
        Tool::of::<write::Handoff>(),
        Tool::of::<task::Task>(),
        Tool::of::<report::Report>(),
        Tool::of::<learn::Learn>(),
        Tool::of::<read::ListTypes>(),
        Tool::of::<read::Sync>(),
    ]
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::{Entry, EntryId, Kind};

    enum Source {
        /// These arguments of this tool set it.
        Arguments(&'static str, &'static [&'static str]),
        /// No argument does, for this reason.
        Nothing(&'static str),
    }

    /// Takes an entry apart with no `..`, so that every field must be given a source.
    macro_rules! sources {
        ($($field:ident: $source:expr),+ $(,)?) => {{
            let id = EntryId::parse("abcd1234").unwrap();
            let Entry { $($field: _),+ } = Entry::blank(id, Kind::Context);
            [$((stringify!($field), $source)),+]
        }};
    }

    /// If this does not compile, `Entry` has a new field. Give agents an argument for it, or say
    /// here why they get none.
    #[test]
    fn every_field_of_an_entry_has_an_argument_or_a_reason_for_none() {
        use Source::{Arguments, Nothing};
        const REMEMBER: &str = "memory_remember";
        let sources = sources! {
            id: Nothing("it is generated, and never changes"),
            kind: Arguments(REMEMBER, &["type"]),
            title: Arguments(REMEMBER, &["title"]),
            status: Arguments("memory_task", &["action"]),
            label: Nothing("the plan hands labels out"),
            tags: Arguments(REMEMBER, &["tags"]),
            pinned: Nothing("what every session is told is for a person to choose"),
            created: Nothing("it is the time of the call"),
            confirmed: Arguments(REMEMBER, &["confirm", "reason"]),
            closed: Nothing("it is the time of the call that ends a task"),
            reason: Arguments("memory_forget", &["reason"]),
            author: Nothing("it is git's user"),
            links: Arguments(REMEMBER, &["supersedes"]),
            anchors: Arguments(REMEMBER, &["anchors"]),
            rules: Arguments(REMEMBER, &["forbid", "require"]),
            body: Arguments(REMEMBER, &["text", "append", "rejected"]),
            fields: Nothing("the tool of the type that has such keys fills them in"),
            flaws: Nothing("they are found when the file is read"),
        };

        let tools = all();
        let arguments_of = |name: &str| -> Vec<String> {
            let tool = tools.iter().find(|tool| tool.name() == name).unwrap();
            let listed = tool.listing.input_schema["properties"].as_object().unwrap();
            listed.keys().cloned().collect()
        };
        let mut unexplained = arguments_of(REMEMBER);
        for (field, source) in sources {
            match source {
                Nothing(reason) => assert!(!reason.is_empty(), "{field}"),
                Arguments(tool, names) => {
                    let listed = arguments_of(tool);
                    for name in names {
                        assert!(listed.iter().any(|known| known == name), "{field}: {name}");
                    }
                    unexplained.retain(|name| tool != REMEMBER || !names.contains(&name.as_str()));
                }
            }
        }
        // These say which entry is written, where, and what it settles.
        assert_eq!(unexplained, ["entry", "local", "draft", "from", "cwd"]);
    }
}
