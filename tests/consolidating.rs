//! `consolidate` never joins entries that disagree, and a merge loses nothing.

use proptest::prelude::*;
use proptest::sample::{select, subsequence};
use serde_json::{Value, json};

use crate::harness::formatters::has_formatters;
use crate::harness::{Repo, Text, each, for_any, text};

const TITLE: &str = "Retry ledger writes on deadlock";
const WHY: &str =
    "PostgreSQL aborts one of two serializable transactions that touch the same account.";

fn proposals(repo: &Repo) -> Value {
    repo.json(&["consolidate", "--dry-run"])["proposals"].take()
}

fn findings(repo: &Repo, code: &str) -> Vec<Value> {
    let health = repo.json(&["doctor"]);
    health["problems"]
        .as_array()
        .unwrap()
        .iter()
        .filter(|problem| problem["code"] == code)
        .cloned()
        .collect()
}

fn path(id: &str) -> String {
    format!(".memory/decision/{id}.md")
}

/// A decision under the usual title. `keys` are whole lines of front matter.
fn write(repo: &Repo, id: &str, keys: &str, body: &str) {
    let front = format!("id: {id}\ncreated: 2026-01-01T00:00:00Z\nauthor: Test User\n{keys}");
    repo.write(
        &path(id),
        format!("---\n{front}---\n\n# {TITLE}\n\n{body}\n"),
    );
}

/// Each entry is a title and a body. The second is the newer.
#[track_caller]
fn assert_contradiction(older: (&str, &str), newer: (&str, &str)) {
    let repo = Repo::new();
    let [older_id, newer_id] =
        [older, newer].map(|(title, body)| repo.remember(title, &["-t", "decision", "-m", body]));
    let before = repo.files(".memory");
    let left = repo.json(&["consolidate", "--yes"])["proposals"].take();
    assert_eq!(
        each(&left, "action"),
        ["contradiction"],
        "{older:?} and {newer:?}"
    );
    assert_eq!(repo.files(".memory"), before);
    text(&findings(&repo, "contradiction")[0]["hint"])
        .has(&format!("edit {newer_id} --supersedes {older_id}"));
}

const REVERSALS: [(&str, &str); 8] = [
    (
        "Use PostgreSQL instead of DynamoDB for the whole ledger",
        "Use DynamoDB instead of PostgreSQL for the ledger",
    ),
    (
        "Prefer rebasing over merging",
        "Prefer merging over rebasing",
    ),
    (
        "Move the queue from Redis to Kafka",
        "Move the queue from Kafka to Redis",
    ),
    ("Migrate before deploying", "Deploy before migrating"),
    ("The gateway calls billing", "Billing calls the gateway"),
    ("Keep 3 replicas in 2 zones", "Keep 2 replicas in 3 zones"),
    (
        "Webhook payloads are signed",
        "Webhook payloads are unsigned",
    ),
    (
        "Cache reads, and do not log writes",
        "Do not cache reads, and log writes",
    ),
];

#[test]
fn a_reversed_title_is_a_contradiction() {
    for (older, newer) in REVERSALS {
        assert_contradiction((older, WHY), (newer, WHY));
    }
}

#[test]
fn a_reversal_is_found_at_the_end_of_a_long_text() {
    let filler: String = (0..200)
        .map(|n| format!("Shard{n} has its own journal{n}. "))
        .collect();
    for (older, newer) in REVERSALS {
        assert_contradiction(
            (TITLE, &format!("{filler}{older}.")),
            (TITLE, &format!("{filler}{newer}.")),
        );
    }
}

#[test]
fn the_same_words_in_another_place_are_a_contradiction() {
    for (older, newer) in [
        (
            "1. Drain the queue\n2. Stop the worker",
            "1. Stop the worker\n2. Drain the queue",
        ),
        ("```sh\nmigrate\ndeploy\n```", "```sh\ndeploy\nmigrate\n```"),
        (
            "## Do\n- Batch\n## Avoid\n- Stream",
            "## Do\n- Stream\n## Avoid\n- Batch",
        ),
        (
            "Safe:\n- Batch\n\nRisky:\n- Stream",
            "Safe:\n- Stream\n\nRisky:\n- Batch",
        ),
        (
            "We chose backoff.\n## Rejected\n* Table locks: slow",
            "We chose table locks.\n## Rejected\n* Backoff",
        ),
        (
            "- Accounts\n- Books\n\nLock in that order.",
            "- Books\n- Accounts\n\nLock in that order.",
        ),
        ("Use tabs.", "Use spaces."),
        ("Retrying helps.", "Retrying helps. This is no longer true."),
    ] {
        assert_contradiction(
            (TITLE, &format!("{WHY}\n\n{older}")),
            (TITLE, &format!("{WHY}\n\n{newer}")),
        );
    }
    assert_contradiction(
        (
            "Keep the ledger in PostgreSQL",
            "Transfers must be atomic.\n## Rejected\n- DynamoDB: costly",
        ),
        (
            "DynamoDB holds the ledger",
            "Transfers must be atomic.\n## Rejected\n- PostgreSQL: hard to shard",
        ),
    );
}

#[test]
fn sentences_in_another_order_are_a_copy() {
    let repo = Repo::new();
    let sentences = [
        WHY,
        "Try 3 times for writes.",
        "Try 5 times for reads.",
        "Never retry a refund.",
    ];
    write(&repo, "one", "", &sentences.join(" "));
    write(
        &repo,
        "two",
        "",
        &[3, 2, 0, 1].map(|position| sentences[position]).join("\n"),
    );
    assert_eq!(
        each(&repo.json(&["consolidate", "--yes"])["applied"], "action"),
        ["merge"]
    );
    assert_eq!(repo.entry("one")["body"], sentences.join(" "));
}

#[test]
fn one_option_may_be_rejected_for_two_reasons() {
    let repo = Repo::new();
    write(
        &repo,
        "one",
        "",
        &format!("{WHY}\n\n## Rejected\n\n- Locks: they do not scale"),
    );
    write(
        &repo,
        "two",
        "",
        &format!("{WHY}\n\n## Rejected\n\n* Locks: slow"),
    );
    repo.memory(&["consolidate", "--yes"]);
    text(&repo.entry("one")["body"]).has("- Locks: they do not scale\n- Locks: slow");
}

#[test]
fn entries_of_different_types_or_statuses_stay_apart() {
    for keys in ["type: issue\n", "status: proposed\n"] {
        let repo = Repo::new();
        write(&repo, "one", "", WHY);
        write(&repo, "two", keys, &format!("{WHY} Often."));
        assert_eq!(proposals(&repo), json!([]));
    }
}

#[test]
fn the_members_of_a_merge_agree_with_each_other() {
    let repo = Repo::new();
    // Each short entry is a part of the long one, and they share too little to be compared as a
    // pair.
    let part = |name: &str| {
        (0..30)
            .map(|n| format!("Watch {name}{n}. "))
            .collect::<String>()
    };
    write(
        &repo,
        "long",
        "",
        &format!("{}{}", part("shard"), part("journal")),
    );
    write(
        &repo,
        "tabs",
        "",
        &format!("{}Indent with tabs.", part("shard")),
    );
    write(
        &repo,
        "spaces",
        "",
        &format!("{}Indent with spaces.", part("journal")),
    );
    let result = repo.json(&["consolidate", "--yes"]);
    assert_eq!(each(&result["applied"][0]["entries"], "id").len(), 2);
    assert_eq!(each(&proposals(&repo), "action"), ["contradiction"]);
}

#[test]
fn an_entry_without_a_date_is_as_new_as_its_commit() {
    let repo = Repo::new();
    let older = repo.remember("Always squash feature branches", &["--commit"]);
    repo.commit_file(
        ".memory/convention/a.md",
        "---\nid: newer\n---\n# Never squash feature branches\n",
        "Add",
    );
    assert_eq!(
        each(&proposals(&repo)[0]["entries"], "id"),
        ["newer", &older]
    );
}

#[test]
fn of_two_entries_from_one_second_the_later_file_is_newer() {
    for [older, newer] in [["a", "b"], ["b", "a"]] {
        let repo = Repo::new();
        write(&repo, older, "", "Add jitter.");
        write(&repo, newer, "", "Never add jitter.");
        repo.run("touch", &["-t", "202601010000", &path(older)], b"")
            .ok();
        assert_eq!(each(&proposals(&repo)[0]["entries"], "id"), [newer, older]);
    }
}

#[test]
fn opposed_lessons_do_not_recur() {
    let repo = Repo::new();
    repo.remember(
        "Outage in March",
        &[
            "-t",
            "lesson",
            "-m",
            "Run billing migrations before deploying workers.",
        ],
    );
    repo.remember(
        "Lost invoices",
        &[
            "-t",
            "lesson",
            "-m",
            "Run billing migrations after deploying workers.",
        ],
    );
    assert_eq!(findings(&repo, "recurring_lesson"), [] as [Value; 0]);
}

#[test]
fn only_what_another_project_agrees_with_is_promoted() {
    let ours = "Use PostgreSQL instead of DynamoDB";
    for (title, flags, expected) in [
        (ours, ["-t", "decision"], vec!["promote"]),
        (ours, ["-t", "issue"], vec![]),
        (
            "Use DynamoDB instead of PostgreSQL",
            ["-t", "decision"],
            vec![],
        ),
    ] {
        let repo = Repo::new();
        repo.git(&["init", "-q", "../other"]);
        repo.memory(&["brain", "init"]);
        repo.remember(ours, &["-t", "decision", "-m", WHY]);
        repo.beside("other")
            .remember(title, &[&flags[..], &["-m", WHY]].concat());
        repo.memory(&["brain", "scan", "..", "--yes"]);
        assert_eq!(
            each(&proposals(&repo), "action"),
            expected,
            "{title} {flags:?}"
        );
    }
}

#[track_caller]
fn assert_not_merged(repo: &Repo, obstacle: &str) {
    assert_eq!(proposals(repo), json!([]));
    text(&findings(repo, "duplicate")[0]["message"])
        .has("cannot be merged")
        .has(obstacle);
}

#[test]
fn what_cannot_be_carried_over_stops_the_merge() {
    for (one, other, obstacle) in [
        ("owner: ada\n", "owner: bob\n", "`owner`"),
        ("milestone: first\n", "milestone: second\n", "`milestone`"),
        ("label: D1\n", "label: D2\n", "label"),
        (
            "",
            "anchors:\n  - at: src/\n    note: only the writers\n",
            "`anchors`",
        ),
    ] {
        let repo = Repo::new();
        write(&repo, "one", one, WHY);
        write(&repo, "other", other, WHY);
        assert_not_merged(&repo, obstacle);
    }
}

#[test]
fn a_stale_anchor_does_not_turn_fresh_in_a_merge() {
    let repo = Repo::new();
    let stale = repo.remember(
        TITLE,
        &["-m", WHY, "--anchor", "src/lib.rs#main", "--commit"],
    );
    repo.commit_file("src/lib.rs", "fn main() { retry(); }\n", "Retry");
    repo.remember(
        &format!("{TITLE} again"),
        &["-m", WHY, "--anchor", "src/lib.rs#main"],
    );
    assert_not_merged(&repo, "different versions of src/lib.rs#main");
    repo.memory(&["confirm", &stale]);
    assert_eq!(each(&proposals(&repo), "action"), ["merge"]);
}

#[test]
fn an_outcome_stays_eligible() {
    let repo = Repo::new();
    write(&repo, "checked", "", WHY);
    write(
        &repo,
        "longer",
        "tags: [db]\n",
        &format!("{WHY} Add jitter."),
    );
    repo.memory(&[
        "outcomes", "record", "checked", "--scope", "src", "-m", "It holds", "--", "true",
    ]);
    assert_not_merged(&repo, "an outcome");
    write(
        &repo,
        "longer",
        "tags: [db]\n",
        &WHY.replace(" that ", "  that\n"),
    );
    repo.memory(&["consolidate", "--yes"]);
    assert_eq!(repo.entry("checked")["tags"], json!(["db"]));
    assert_eq!(repo.json(&["outcomes"])["entries"][0]["eligible"], true);
}

#[test]
fn the_kept_file_keeps_its_line_ends_and_layout() {
    let repo = Repo::new();
    write(
        &repo,
        "long",
        "",
        &format!("{WHY}\nBoth sides see the same error code."),
    );
    write(&repo, "short", "", &format!("{WHY} Add jitter."));
    let before = repo.read(&path("long")).replace('\n', "\r\n");
    repo.write(&path("long"), &before);
    repo.memory(&["consolidate", "--yes"]);
    let after = repo
        .read(&path("long"))
        .replace("supersedes: [short]\r\n", "");
    assert_eq!(after, format!("{before}\r\nAdd jitter.\r\n"));
}

#[test]
fn a_title_that_says_more_is_kept() {
    let repo = Repo::new();
    let long = repo.remember(
        TITLE,
        &["-m", WHY, "-m", "Both sides see the same error code."],
    );
    repo.remember(&format!("{TITLE} with jitter"), &["-m", WHY]);
    repo.memory(&["consolidate", "--yes"]);
    text(&repo.entry(&long)["body"])
        .has("Also recorded as: Retry ledger writes on deadlock with jitter");
}

const BLOCKS: [&str; 8] = [
    "Jitter spreads the load. Metrics count each attempt.",
    "Metrics count each attempt. See [[runbook]] for _paging_.",
    "```sql\nSELECT pg_sleep(1);\n\nCOMMIT;\n```",
    "- Watch the dashboard\n  - Its latency panel",
    "> Quoted from the vendor's manual.",
    "## Background\n\nAuditors asked for it.",
    "### Numbers\n\n| Region | Rate |\n| ------ | ---- |\n| Europe | Tiny |",
    "## Rollout\n\n1. Canary\n2. Everyone",
];
const OPTIONS: [&str; 5] = [
    "Table locks: too slow",
    "Queue:\nloses ordering across shards",
    "Sagas: complex\n- Orchestrated\n- Choreographed",
    "Polling: wasteful\n\nIt wakes every replica.",
    "Optimistic versions: starve",
];
const REJECTED_BLOCKS: [&str; 2] = [
    "Sharding was weighed and dropped.",
    "| Option | Why    |\n| ------ | ------ |\n| Redis  | Memory |",
];
const KEYS: [&str; 9] = [
    "pinned: true\n",
    "related: [elsewhere]\n",
    "supersedes: [earlier]\n",
    "milestone: goal\n",
    "task: step\n",
    "owner: ada\n",
    "reviewers:\n  - bob\n  - eve\n",
    "ticket:\n  tracker: jira\n  number: 7\n",
    "anchors:\n  - at: src/\n",
];

/// One of several entries that agree, each with details of its own.
#[derive(Clone, Debug)]
struct Version {
    tag: &'static str,
    keys: Vec<&'static str>,
    blocks: Vec<&'static str>,
    marker: &'static str,
    options: Vec<&'static str>,
    rejected_blocks: Vec<&'static str>,
}

impl Version {
    fn any() -> impl Strategy<Value = Version> {
        let parts = (
            select(&["db", "ledger", "ops"][..]),
            subsequence(&KEYS[..], 0..=KEYS.len()),
            subsequence(&BLOCKS[..], 0..=4),
            select(&["-", "-", "*", "+", "1."][..]),
            subsequence(&OPTIONS[..], 0..=3),
            subsequence(&REJECTED_BLOCKS[..], 0..=2),
        );
        parts.prop_map(
            |(tag, keys, blocks, marker, options, rejected_blocks)| Version {
                tag,
                keys,
                blocks,
                marker,
                options,
                rejected_blocks,
            },
        )
    }

    fn write(&self, repo: &Repo, id: &str) {
        let shared: String = (0..30)
            .map(|n| format!(" Shard{n} has journal{n}."))
            .collect();
        let mut body = vec![format!("{WHY}{shared}")];
        body.extend(
            self.blocks
                .iter()
                .map(|block| block.replace("### Numbers", "## Cost\n\n### Numbers")),
        );
        if !self.options.is_empty() || !self.rejected_blocks.is_empty() {
            body.push("## Rejected".to_owned());
        }
        let indent = format!("\n{}", " ".repeat(self.marker.len() + 1));
        let item = |option: &&str| format!("{} {}", self.marker, option.replace('\n', &indent));
        body.push(self.options.iter().map(item).collect::<Vec<_>>().join("\n"));
        body.extend(self.rejected_blocks.iter().map(|block| block.to_string()));
        body.retain(|block| !block.is_empty());
        write(
            repo,
            id,
            &format!("tags: [{}]\n{}", self.tag, self.keys.concat()),
            &body.join("\n\n"),
        );
    }

    #[track_caller]
    fn assert_held_by(&self, file: &str) {
        let [_, front, body] = file.splitn(3, "---\n").collect::<Vec<_>>()[..] else {
            panic!("{file}")
        };
        let front: Value = serde_yaml::from_str(front).unwrap();
        assert!(front["tags"].as_array().unwrap().contains(&self.tag.into()));
        for key in &self.keys {
            for (name, value) in serde_yaml::from_str::<Value>(key)
                .unwrap()
                .as_object()
                .unwrap()
            {
                let holds_each = |items: &Vec<Value>| {
                    items
                        .iter()
                        .all(|item| front[name].as_array().unwrap().contains(item))
                };
                assert!(
                    front[name] == *value || value.as_array().is_some_and(holds_each),
                    "{key} in {file}"
                );
            }
        }
        let (chosen, rejected) = body.split_once("## Rejected").unwrap_or((body, ""));
        let chosen = chosen.replace("* ", "- ").replace("+ ", "- ");
        for sentence in self
            .blocks
            .iter()
            .flat_map(|block| block.split_inclusive(". "))
        {
            chosen.has(sentence.trim());
        }
        for line in self
            .options
            .iter()
            .chain(&self.rejected_blocks)
            .flat_map(|option| option.lines())
        {
            let line = line.trim_start_matches("- ");
            assert!(
                line.is_empty() || rejected.matches(line).count() == 1,
                "{line} in {file}"
            );
        }
    }
}

/// Merges the versions, and returns the kept entry's file.
fn merged(repo: &Repo, count: usize) -> String {
    let applied = repo.json(&["consolidate", "--yes"]);
    assert_eq!(
        each(&applied["applied"], "action"),
        ["merge"],
        "{applied:#} {:?}",
        findings(repo, "duplicate")
    );
    let members = each(&applied["applied"][0]["entries"], "id");
    assert_eq!(members.len(), count, "{:?}", findings(repo, "duplicate"));
    path(&members[0])
}

#[test]
fn a_merge_loses_nothing() {
    for_any(
        60,
        prop::collection::vec(Version::any(), 2..=3),
        |versions| {
            let repo = Repo::empty(&[]);
            repo.write("src/lib.rs", "");
            for (number, version) in versions.iter().enumerate() {
                version.write(&repo, &format!("version{number}"));
            }
            let kept = repo.read(&merged(&repo, versions.len()));
            for version in &versions {
                version.assert_held_by(&kept);
            }
        },
    );
}

#[test]
fn a_merge_of_formatted_entries_is_formatted() {
    if !has_formatters() {
        return;
    }
    // The formatters are slow to start, so all cases share one run of each.
    let all = Repo::empty(&[]);
    let count = std::cell::Cell::new(0);
    for_any(40, [Version::any(), Version::any()], |versions| {
        let repo = all.inside(&format!("case{}", count.replace(count.get() + 1)));
        for (version, id) in versions.into_iter().zip(["one", "other"]) {
            version.write(&repo, id);
        }
    });
    all.write(".markdownlint.json", r#"{"MD013": false}"#);
    let lint = || {
        all.run("markdownlint-cli2", &["case*/.memory/decision/*.md"], b"")
            .ok()
            .all()
    };
    all.run(
        "prettier",
        &["--no-config", "--write", "case*/.memory/decision/*.md"],
        b"",
    )
    .ok();
    lint();
    for number in 0..count.get() {
        let repo = all.inside(&format!("case{number}"));
        repo.write("src/lib.rs", "");
        repo.git(&["init", "-q"]);
        merged(&repo, 2);
    }
    lint().has(&format!("{} file", count.get() * 2));
    all.run(
        "prettier",
        &["--no-config", "--check", "case*/.memory/decision/*.md"],
        b"",
    )
    .ok();
}

#[test]
fn settling_a_contradiction_keeps_the_older_entrys_anchor_and_pin() {
    let repo = Repo::new();
    repo.remember(
        "Keep sessions for 90 days",
        &["-t", "decision", "--anchor", "src/lib.rs#main", "--pin"],
    );
    let newer = repo.remember("Keep sessions for 30 days", &["-t", "decision"]);
    repo.follow_hint(&text(&findings(&repo, "contradiction")[0]["hint"]));
    assert_eq!(
        repo.titles(&["why", "src/lib.rs#main"]),
        ["Keep sessions for 30 days"]
    );
    assert_eq!(repo.entry(&newer)["pinned"], true);
}

#[test]
fn a_word_that_takes_a_title_back_is_a_contradiction() {
    for newer in [
        "Remove Redis for the ledger",
        "Revert: Redis for the ledger",
        "Sunset Redis for the ledger",
        "Redis for the ledger (reverted)",
        "Redis for the ledger?",
    ] {
        assert_contradiction(
            (
                "Redis for the ledger",
                &format!("{WHY} It has served us well."),
            ),
            (newer, WHY),
        );
    }
}

#[test]
fn a_small_difference_that_changes_the_claim_is_a_contradiction() {
    for (older, newer) in [
        (
            "Redis is fast. Avoid it. Kafka is slow. Use it.",
            "Redis is fast. Use it. Kafka is slow. Avoid it.",
        ),
        ("Retry refunds.", "Retry refunds only on staging."),
        ("Log reads and refunds.", "Log reads or refunds."),
        (
            "Use Redis.",
            "Use Redis. Update: reverted, see the incident.",
        ),
        ("We use Redis.", "We used Redis."),
        ("- [x] Migrate the rows", "- [ ] Migrate the rows"),
        ("Run `git branch -d old`.", "Run `git branch -D old`."),
        ("Require ^1.2 of the driver.", "Require ~1.2 of the driver."),
        ("A refund costs $5.", "A refund costs €5."),
        ("Send 5 MB at most.", "Send 5 Mb at most."),
        (
            "Call [the API](https://example.com/v1).",
            "Call [the API](https://example.com/v2).",
        ),
        (
            "```py\nif failed:\n    wait()\n    retry()\n```",
            "```py\nif failed:\n    wait()\nretry()\n```",
        ),
    ] {
        assert_contradiction(
            (TITLE, &format!("{WHY}\n\n{older}")),
            (TITLE, &format!("{WHY}\n\n{newer}")),
        );
    }
}

#[test]
fn the_marks_of_two_imports_do_not_keep_them_apart() {
    let repo = Repo::new();
    write(&repo, "aaaaaaaa", "source: a.md\nimported: abc\n", WHY);
    write(&repo, "bbbbbbbb", "source: b.md\nimported: def\n", WHY);
    assert_eq!(each(&proposals(&repo), "action"), ["merge"]);
}
