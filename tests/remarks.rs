//! What `remember` makes of the wording of an entry: lead-ins, diary lines and missing reasons.

use crate::harness::{Repo, Text, each};

#[test]
fn a_weak_entry_is_written_with_a_remark() {
    let repo = Repo::new();
    for (args, codes) in [
        (&["Fixed the tests today"][..], &["diary"][..]),
        (&["We decided on PostgreSQL"], &["no_reason"]),
        (&["We chose Go", "-m", "The team knows it."], &[]),
        (&["Added columns are nullable"], &[]),
    ] {
        let result = repo.json(&[&["remember"], args].concat());
        assert_eq!(result["created"], true);
        assert_eq!(each(&result["remarks"], "code"), codes, "{args:?}");
    }
    let said = repo.try_memory(&["remember", "Worked on refunds, next fees"]);
    said.ok().all().has("git memory handoff");
}

#[test]
fn a_lead_in_gives_the_type_unless_one_is_given() {
    let repo = Repo::new();
    for (args, kind, title) in [
        (
            &["Save this learning: never retry"][..],
            "lesson",
            "Never retry",
        ),
        (&["Remember that we chose Go"], "decision", "We chose Go"),
        (&["TIL: DNS lies", "-t", "issue"], "issue", "DNS lies"),
    ] {
        let entry = &repo.json(&[&["remember"], args].concat())["entry"];
        assert_eq!([&entry["type"], &entry["title"]], [kind, title]);
    }
}
