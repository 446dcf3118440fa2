//! The GitHub Action and the GitLab job, against a stand-in for their APIs.

use std::sync::{Arc, Mutex};

use serde_json::{Value, json};

use crate::harness::server::serve;
use crate::harness::{Repo, Text, has_program, text};

const CONTRIB: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/contrib");

/// Holds 130 comments by others, one of which copies our marker, and pages them by 50. Only `good` may write.
fn forge() -> (String, Arc<Mutex<Vec<Value>>>) {
    let theirs =
        |id| json!({"id": id, "body": "<!-- git-memory review -->", "user": {"id": 1, "type": "User"}});
    let comments = Arc::new(Mutex::new((0..130).map(theirs).collect::<Vec<_>>()));
    let held = Arc::clone(&comments);
    let address = serve(move |request| {
        let mut comments = held.lock().unwrap();
        let sent = || serde_json::from_slice::<Value>(&request.body).unwrap()["body"].take();
        let last_number = || request.target.rsplit(['/', '=']).next().unwrap().parse::<usize>().unwrap();
        let is_gitlab = request.headers.contains("private-token");
        let route = request.target.split(['?']).next().unwrap().trim_end_matches(char::is_numeric);
        let reply = match (request.method.as_str(), route) {
            ("GET", "/user") if is_gitlab => json!({"id": 9}),
            ("GET", "/repos/o/r/issues/7/comments" | "/projects/3/merge_requests/7/notes") => {
                comments.iter().skip((last_number() - 1) * 50).take(50).cloned().collect()
            }
            _ if !request.headers.contains(" good") => return (403, Vec::new()),
            ("POST", "/repos/o/r/issues/7/comments" | "/projects/3/merge_requests/7/notes") => {
                let id = comments.len();
                comments.push(json!({"id": id, "body": sent(), if is_gitlab { "author" } else { "user" }: {"id": 9, "type": "Bot"}}));
                json!({})
            }
            ("PATCH", "/repos/o/r/issues/comments/") | ("PUT", "/projects/3/merge_requests/7/notes/") => {
                comments[last_number()]["body"] = sent();
                json!({})
            }
            _ => return (403, Vec::new()),
        };
        (200, reply.to_string().into_bytes())
    });
    (address, comments)
}

#[test]
fn the_action_keeps_one_comment_and_falls_back_to_the_summary() {
    if !has_program("python3") {
        return;
    }
    let (repo, (api, comments)) = (Repo::new(), forge());
    repo.remember("Main does nothing", &["--anchor", "src/lib.rs#main", "--commit"]);
    repo.git(&["switch", "-qc", "side"]);
    repo.write("../event.json", r#"{"pull_request": {"number": 7}}"#);
    let settings = [
        ("GITHUB_API_URL", api.as_str()),
        ("GITHUB_EVENT_PATH", "../event.json"),
        ("GITHUB_REPOSITORY", "o/r"),
        ("GITHUB_STEP_SUMMARY", "../summary.md"),
        ("RUNNER_TEMP", ".."),
        ("BASE", "main"),
        ("HEAD", "side"),
        ("FAIL_ON", "invalid, stale"),
    ];
    let job = settings.iter().fold(repo.clone(), |job, (name, value)| job.with_env(name, value));
    let run = |token: &str| {
        job.with_env("GITHUB_TOKEN", token).run(&format!("{CONTRIB}/github-action/review.sh"), &[], b"")
    };
    let ours =
        || comments.lock().unwrap()[130..].iter().map(|comment| text(&comment["body"])).collect::<Vec<_>>();

    run("good").ok();
    assert!(ours().is_empty());
    repo.remember("Another", &["--commit"]);
    run("good").ok();
    repo.commit_file("src/lib.rs", "fn main() { run(); }\n", "Run");
    run("good")
        .exits(1)
        .stdout
        .has("::warning file=src/lib.rs,line=1,title=This may no longer hold%3A Main does nothing::");
    assert!(
        ours().len() == 1 && ours()[0].contains("1 made stale · 1 added") && !repo.exists("../summary.md")
    );
    repo.remember("From a fork", &["--commit"]);
    run("read-only").exits(1);
    repo.read("../summary.md").has("From a fork");
    ours()[0].lacks("From a fork");
}

#[test]
fn the_gitlab_job_keeps_one_note() {
    if !has_program("python3") {
        return;
    }
    let (api, comments) = forge();
    let repo = Repo::new()
        .with_env("CI_API_V4_URL", api)
        .with_env("CI_MERGE_REQUEST_PROJECT_ID", "3")
        .with_env("CI_MERGE_REQUEST_IID", "7");
    let post = |repo: &Repo| {
        repo.run("python3", &[&format!("{CONTRIB}/post_review.py"), "gitlab", "report.md"], b"").ok()
    };
    for report in ["First", "Second"] {
        repo.write("report.md", report);
        post(&repo.with_env("GIT_MEMORY_TOKEN", "good"));
    }
    assert_eq!(
        comments.lock().unwrap()[130..].iter().map(|note| text(&note["body"])).collect::<Vec<_>>(),
        ["<!-- git-memory review -->\nSecond"]
    );
    post(&repo).stdout.has("Second");
}
