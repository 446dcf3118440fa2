use super::RecordRelation::{Related, SupersededBy, Supersedes};
use super::*;

fn read(below_title: &str) -> Record {
    Record::read("adr/0002-b.md", &format!("# Title\n\n{below_title}\n"))
}

#[track_caller]
fn assert_status(meant: Status, texts: &[&str]) {
    for text in texts {
        let record = read(text);
        assert_eq!(record.status, Some(meant), "{text}");
        assert_eq!(record.doubts, [""; 0], "{text}");
    }
}

fn links(text: &str) -> Vec<(RecordRelation, String)> {
    let names = Names::of([
        "adr/0001-a b.md",
        "adr/0002-b.md",
        "adr/0003-c.md",
        "web/adr/0001-a.md",
        "web/adr/0004-d.md",
    ]);
    let links = read(text).links("adr/0002-b.md", &names).into_iter();
    links.map(|link| (link.relation, link.path)).collect()
}

#[test]
fn a_status_is_found_in_any_layout() {
    assert_status(
        Status::Archived,
        &[
            "- **Status**: deprecated",
            "Date: 2026-03-24 · Status: Deprecated",
            "**Status**\n\nDeprecated",
            "**Status** Deprecated",
            "Status - Deprecated",
            "![Status](https://badges.test/badge/status-deprecated-red)",
            "> | Status | Date |\n> |-|-|\n> | Deprecated | 2026-03-24 |",
            "Status:\n- Accepted\n- Deprecated",
            "## 1. 📌 Status:\n\nDeprecated\n\n## Context",
            "## Status: Deprecated",
            "## Metadata\n\n- Status: Deprecated",
            "| Status | Date |\n|---|---|\n| Deprecated | 2026-03-24 |",
            "Id | Owner | Status\n--|--|--\n7 | Ann | Deprecated",
            "| Status | Deprecated |\n|---|---|\n| Date | 2026-03-24 |",
            "| | |\n|---|---|\n| Owner | Ann |\n| **Status** | Deprecated |",
            "## Status\n\n| Date | Status |\n|-|-|\n| 2025-01-01 | Accepted |\n| 2026-01-01 | Deprecated |",
            "<table>\n <tr>\n  <th>Status</th>\n  <td>\n <b>Deprecated</b></td>\n </tr>\n</table>",
            "<table><tr><th>Date</th><th>Status</th></tr><tr><td>-</td><td>Deprecated</td></tr></table>",
            "<dl><dt>Status</dt><dd>Deprecated</dd></dl>",
            "## Status\n\n- [ ] Accepted\n- [x] Deprecated",
            "> **Deprecated.** We have moved on.",
            "Status: ![Deprecated](badge.svg)",
        ],
    );
}

#[test]
fn a_status_is_understood_in_other_languages() {
    for (label, accepted, rejected, superseded) in [
        ("Status", "Angenommen", "Abgelehnt", "Ersetzt durch ADR-3"),
        ("Statut", "Acceptée", "Rejeté", "Remplacé par l'ADR 3"),
        ("Estado", "Aceptado", "No aceptado", "Reemplazado por ADR-3"),
        ("Situação", "Aceito", "Rejeitada", "Substituído pelo ADR-3"),
        ("Stato", "Accettato", "Respinta", "Sostituito da ADR-3"),
        ("Status", "Aanvaard", "Afgewezen", "Vervangen door ADR-3"),
        ("Статус", "Принято", "Отклонено", "Заменено на ADR-3"),
        ("ステータス", "承認済み", "不採用", "ADR-3により置き換え"),
        ("状态", "已接受", "未通过", "已被 ADR-3 取代"),
        ("상태", "승인됨", "거부됨", "ADR-3으로 대체됨"),
    ] {
        assert_status(Status::Active, &[&format!("## {label}\n\n{accepted}")]);
        assert_status(Status::Archived, &[&format!("{label}：{rejected}")]);
        let text = format!("| {label} |\n|-|\n| {superseded} |");
        assert_status(Status::Superseded, &[&text]);
        let successor = (SupersededBy, "adr/0003-c.md".to_owned());
        assert_eq!(links(&text), [successor], "{text}");
    }
}

#[test]
fn what_is_about_something_else_retires_nothing() {
    assert_status(
        Status::Active,
        &[
            "Status: accepted\n\n## Options\n\n### B\n\nStatus: rejected",
            "Status: accepted\n\n| Option | Status |\n|-|-|\n| A | Rejected |\n| B | Chosen |",
            "Status: accepted\nSuperseded by: none",
            "Status: accepted <!-- or rejected -->",
            "Status: ~~Rejected~~ Accepted",
            "Status: Proposed → Accepted",
            "Status: accepted\n\nWe weighed a queue.\n\nRejected because it is slow.",
            "Status: accepted\nRejected: 2 options, and the way of ADR 1",
            "Status: accepted\n\n## Grunt\n\n- Superseded by [Vite](https://vite.test)",
            "Status: accepted\n\n## Why\n\nThe cron job was\nsuperseded by ADR 1.",
            "## Status\n\nAccepted\n\nReplaced the cron job.",
            "## Status\n\n- [x] Accepted\n- [ ] Deprecated",
            "## Status\n\nAccepted\n\nAmended by [Drop deprecated calls](0003-c.md)",
        ],
    );
}

#[test]
fn what_is_in_force_by_default_has_a_note() {
    for (text, note) in [
        ("Just text.", "no status was found"),
        ("Status: Hmm", "\"Hmm\" was not understood"),
        ("Status: 承認されていない", "not understood"),
        ("Status: proposed | accepted | rejected", "not understood"),
        ("Status: Superseded in part by ADR 3", "only a part"),
        (
            "## Status\nAccepted, now that the cron job is\nsuperseded",
            "not clearly",
        ),
        (
            "Status: Accepted; rejected by the mobile team at first",
            "not clearly",
        ),
        (
            "## Status\nAccepted\n- Deprecated: the old calls",
            "not clearly",
        ),
        ("Status: Partly superseded", "only a part"),
        (
            "Status: Accepted (no longer used by the app)",
            "not clearly",
        ),
        ("Status: Accepted, though mostly obsolete", "not clearly"),
    ] {
        let record = read(text);
        assert!(record.status.is_none_or(Status::in_force), "{text}");
        assert!(record.doubts.concat().contains(note), "{text}");
    }
}

#[test]
fn a_remark_on_a_proposal_does_not_accept_it() {
    for stated in [
        "Draft (partly implemented)",
        "Draft (implemented)",
        "Proposed (approved in principle)",
        "Proposed (was accepted)",
        "Proposed, accepted by the backend team only",
        "Proposed, accepted by the backend team",
        "Vorgeschlagen (teilweise umgesetzt)",
    ] {
        let text = format!("Status: {stated}\nSupersedes: ADR-3");
        let record = read(&text);
        assert_eq!(record.status, Some(Status::Proposed), "{stated}");
        assert!(record.doubts[0].contains("not clearly accept"), "{stated}");
        assert_eq!(links(&text), [(Related, "adr/0003-c.md".to_owned())]);
    }
    assert_status(
        Status::Active,
        &[
            "Status: Proposed 2020; Accepted 2021",
            "Status: Proposed (accepted on 2021-03-04)",
            "Status: Draft -> Proposed -> Accepted",
            "## Status\n\n- Proposed by Ann\n- Accepted by the board",
            "## Status\n\n- Proposed: 2020-01-01\n- Accepted: 2021-01-01",
        ],
    );
    assert_status(Status::Archived, &["Status: Accepted (no longer applies)"]);
    assert_eq!(read("Status: Accepted (no longer used)").status, None);
}

#[test]
fn a_link_says_which_record_replaces_which() {
    for (text, relation) in [
        ("- Supersedes ADR-0001", Supersedes),
        ("Status: Accepted (supersedes 0001)", Supersedes),
        ("Supersedes: 1", Supersedes),
        ("상태: 승인됨 (ADR-1 대체)", Supersedes),
        ("## Supersedes\n\n- [A](<0001-a b.md>)", Supersedes),
        ("Status: Angenommen, ersetzt ADR 1", Supersedes),
        (
            "Superseded: 2026-03-24 by [It](0001-a%20b.md)",
            SupersededBy,
        ),
        ("Status: Accepted; superseded by ADR 1", SupersededBy),
        ("- Supersedes ADR 1 (in part)", Related),
        ("- Supersedes the timeout of ADR 1", Related),
        ("Status: proposed\n\n- Supersedes ADR 1", Related),
        ("## Status\n\nAmends [1. A](./0001-old-name.md)", Related),
    ] {
        let meant = (relation, "adr/0001-a b.md".to_owned());
        assert_eq!(links(text), [meant], "{text}");
    }
}

#[test]
fn a_number_stays_in_its_folder_and_a_path_may_leave_it() {
    assert_eq!(links("- Supersedes ADR 4"), []);
    assert_eq!(links("- Supersedes [ADR 1](https://x.test/1.md)"), []);
    assert_eq!(
        links("- Supersedes [ADR 1](../web/adr/0001-a.md), ADR 3; see ADR 1"),
        [
            (Supersedes, "web/adr/0001-a.md".to_owned()),
            (Supersedes, "adr/0003-c.md".to_owned()),
            (Related, "adr/0001-a b.md".to_owned()),
        ]
    );
}

#[test]
fn the_other_facts_come_from_wherever_they_stand() {
    let text = "---\ntags: [a]\n---\n\n# Title\n\n| Datum | Autor |\n|-|-|\n| 2026-03-24 | Ann |\n";
    let record = Record::read("adr/1.md", text);
    assert_eq!(record.title_line, 5);
    assert_eq!(record.tags, ["a"]);
    assert_eq!(record.author.as_deref(), Some("Ann"));
    let day = record.created.map(crate::model::date::day);
    assert_eq!(day.as_deref(), Some("2026-03-24"));
}
