//! The GitHub Action and the GitLab job, against a stand-in for their APIs.

use std::sync::{Arc, Mutex};

use serde_json::{Value, json};

use crate::harness::server::{Request, reply, serve_bytes};
use crate::harness::{Repo, Text, has_program, text};

const CONTRIB: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/contrib");

/// Holds 130 comments by others, one of which copies our marker, and pages them by 50. Only `good`
/// may write.
fn forge() -> (String, Arc<Mutex<Vec<Value>>>) {
    faulty_forge(|_, reply| reply)
}

/// Does what it is asked, and then lets `spoil` change the reply.
fn faulty_forge(
    mut spoil: impl FnMut(&Request, Vec<u8>) -> Vec<u8> + Send + 'static,
) -> (String, Arc<Mutex<Vec<Value>>>) {
    let theirs = |id| json!({"id": id, "body": "<!-- git-memory review -->", "user": {"id": 1, "type": "User"}});
    let comments = Arc::new(Mutex::new((0..130).map(theirs).collect::<Vec<_>>()));
    let held = Arc::clone(&comments);
    let answer = move |request: &Request| {
        let mut comments = held.lock().unwrap();
        let sent = || serde_json::from_slice::<Value>(&request.body).unwrap()["body"].take();
        let last_number = || {
            request
                .target
                .rsplit(['/', '='])
                .next()
                .unwrap()
                .parse::<usize>()
                .unwrap()
        };
        let is_gitlab = request.headers.contains("private-token");
        let route = request
            .target
            .split(['?'])
            .next()
            .unwrap()
            .trim_end_matches(char::is_numeric);
        let reply = match (request.method.as_str(), route) {
            ("GET", "/user") if is_gitlab || request.headers.contains("good-personal") => {
                json!({"id": 9})
            }
            ("GET", "/repos/o/r/issues/7/comments" | "/projects/3/merge_requests/7/notes") => {
                comments
                    .iter()
                    .skip((last_number() - 1) * 50)
                    .take(50)
                    .cloned()
                    .collect()
            }
            _ if !request.headers.contains(" good") => return (403, Vec::new()),
            ("POST", "/repos/o/r/issues/7/comments" | "/projects/3/merge_requests/7/notes") => {
                let id = comments.len();
                let author = if is_gitlab {
                    json!({"id": 9})
                } else if request.headers.contains("good-personal") {
                    json!({"id": 9, "type": "User"})
                } else {
                    json!({"id": 9, "type": "Bot"})
                };
                comments.push(
                    json!({"id": id, "body": sent(), if is_gitlab { "author" } else { "user" }: author}),
                );
                json!({})
            }
            ("PATCH", "/repos/o/r/issues/comments/")
            | ("PUT", "/projects/3/merge_requests/7/notes/") => {
                comments[last_number()]["body"] = sent();
                json!({})
            }
            _ => return (403, Vec::new()),
        };
        (200, reply.to_string().into_bytes())
    };
    let address = serve_bytes(move |request| {
        let (status, body) = answer(&request);
        spoil(&request, reply(status, &[], &body))
    });
    (address, comments)
}

#[test]
fn the_action_keeps_one_comment_and_falls_back_to_the_summary() {
    if !has_program("python3") {
        return;
    }
    let (repo, (api, comments)) = (Repo::new(), forge());
    repo.remember(
        "Main does nothing",
        &["--anchor", "src/lib.rs#main", "--commit"],
    );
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
        ("FAIL_ON", "invalid, stale,\n"),
    ];
    let job = settings
        .iter()
        .fold(repo.clone(), |job, (name, value)| job.with_env(name, value));
    let run = |token: &str| {
        job.with_env("GITHUB_TOKEN", token).run(
            &format!("{CONTRIB}/github-action/review.sh"),
            &[],
            b"",
        )
    };
    let ours = || {
        comments.lock().unwrap()[130..]
            .iter()
            .map(|comment| text(&comment["body"]))
            .collect::<Vec<_>>()
    };

    run("good").ok();
    assert!(ours().is_empty());
    repo.remember("Another", &["--commit"]);
    run("good").ok();
    repo.commit_file("src/lib.rs", "fn main() { run(); }\n", "Run");
    run("good").exits(1).stdout.has(
        "::warning file=src/lib.rs,line=1,title=This may no longer hold%3A Main does nothing::",
    );
    assert!(
        ours().len() == 1
            && ours()[0].contains("1 made stale · 1 added")
            && !repo.exists("../summary.md")
    );
    repo.remember("From a fork", &["--commit"]);
    run("read-only").exits(1);
    repo.read("../summary.md").has("From a fork");
    ours()[0].lacks("From a fork");

    let refusal = |base: &str| {
        let script = format!("{CONTRIB}/github-action/review.sh");
        job.with_env("BASE", base).run(&script, &[], b"").exits(1)
    };
    refusal("").stdout.has("only on a pull request");
    refusal(&"1".repeat(40)).stdout.has("fetch-depth: 0");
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
        repo.run(
            "python3",
            &[&format!("{CONTRIB}/post_review.py"), "gitlab", "report.md"],
            b"",
        )
        .ok()
    };
    for report in ["First", "Second"] {
        repo.write("report.md", report);
        post(&repo.with_env("GIT_MEMORY_TOKEN", "good"));
    }
    assert_eq!(
        comments.lock().unwrap()[130..]
            .iter()
            .map(|note| text(&note["body"]))
            .collect::<Vec<_>>(),
        ["<!-- git-memory review -->\nSecond"]
    );
    post(&repo).stdout.has("Second");
}

/// Posts a report with a person's token, and returns what the script printed.
fn post(forge: &str, api: &str, report: &str) -> String {
    let settings = [
        ("CI_API_V4_URL", api),
        ("CI_MERGE_REQUEST_PROJECT_ID", "3"),
        ("CI_MERGE_REQUEST_IID", "7"),
        ("GIT_MEMORY_TOKEN", "good"),
        ("GITHUB_API_URL", api),
        ("GITHUB_EVENT_PATH", "event.json"),
        ("GITHUB_REPOSITORY", "o/r"),
        ("GITHUB_TOKEN", "good-personal"),
    ];
    let job = settings
        .iter()
        .fold(Repo::empty(&[]), |job, (name, value)| {
            job.with_env(name, value)
        });
    job.write("event.json", r#"{"pull_request": {"number": 7}}"#);
    job.write("report.md", report);
    job.run(
        "python3",
        &[&format!("{CONTRIB}/post_review.py"), forge, "report.md"],
        b"",
    )
    .ok()
    .stdout
}

fn our_reports(comments: &Mutex<Vec<Value>>) -> Vec<String> {
    let last_line = |comment: &Value| text(&comment["body"]).lines().last().unwrap().to_owned();
    comments.lock().unwrap()[130..]
        .iter()
        .map(last_line)
        .collect()
}

fn cut_short(mut reply: Vec<u8>) -> Vec<u8> {
    reply.pop();
    reply
}

#[test]
fn no_failure_leads_to_a_second_comment() {
    if !has_program("python3") {
        return;
    }
    let faults = [
        reply(502, &[], b"Bad gateway"),
        reply(403, &["X-RateLimit-Remaining: 0"], b"{}"),
        cut_short(reply(200, &[], b"[]")),
        b"not HTTP\r\n".to_vec(),
        Vec::new(),
        reply(200, &[], b"<html>Sign in</html>"),
        reply(200, &[], b"null"),
        reply(200, &[], b"{}"),
        reply(200, &[], br#"["text"]"#),
        reply(200, &[], br#"[{"id": 1, "body": 2, "user": 3}]"#),
    ];
    let check = |forge: &str, route: &'static str, fault: Vec<u8>| {
        let mut has_posted = false;
        let (api, comments) = faulty_forge(move |request, reply| {
            has_posted |= request.method == "POST";
            if has_posted && request.target.ends_with(route) {
                fault.clone()
            } else {
                reply
            }
        });
        post(forge, &api, "First");
        post(forge, &api, "Second")
            .has("Could not comment")
            .has("Second");
        assert_eq!(our_reports(&comments), ["First"]);
    };
    // The script pauses between tries, so the cases run side by side.
    std::thread::scope(|scope| {
        for fault in &faults {
            for (forge, route) in [
                ("github", "/user"),
                ("gitlab", "/user"),
                ("gitlab", "page=3"),
            ] {
                scope.spawn(move || check(forge, route, fault.clone()));
            }
        }
    });
}

#[test]
fn a_read_is_tried_again_and_a_new_comment_is_not() {
    if !has_program("python3") {
        return;
    }
    let mut is_first = true;
    let (api, comments) = faulty_forge(move |request, reply| match request.method.as_str() {
        "POST" => Vec::new(),
        _ if std::mem::take(&mut is_first) => cut_short(reply),
        _ => reply,
    });
    post("gitlab", &api, "First").has("Could not comment");
    assert_eq!(our_reports(&comments), ["First"]);
    assert_eq!(post("gitlab", &api, "Second"), "");
    assert_eq!(our_reports(&comments), ["Second"]);
}

/// Runs the job's own script on the commit that is checked out, and returns its report.
fn run_gitlab_job(repo: &Repo, diff_base: &str, target: &str) -> String {
    let file = std::fs::read_to_string(format!("{CONTRIB}/gitlab/git-memory.yml")).unwrap();
    let job = serde_yaml::from_str::<Value>(&file).unwrap()["memory-review"].take();
    let mut script = Vec::new();
    for (name, value) in job["variables"].as_object().unwrap() {
        script.push(format!("export {name}={value}"));
    }
    // The step that installs the binary is tested with the packages.
    let steps = job["script"].as_array().unwrap().iter().map(text);
    script.extend(steps.filter(|step| !step.contains("install.sh")));
    repo.write(
        ".git-memory/post_review.py",
        std::fs::read(format!("{CONTRIB}/post_review.py")).unwrap(),
    );
    repo.with_env("CI_COMMIT_SHA", repo.git(&["rev-parse", "HEAD"]).trim())
        .with_env("CI_MERGE_REQUEST_DIFF_BASE_SHA", diff_base)
        .with_env("CI_MERGE_REQUEST_TARGET_BRANCH_SHA", target)
        .run("sh", &["-ec", &script.join("\n")], b"")
        .ok();
    repo.read("memory-review.md")
}

#[test]
fn the_gitlab_job_blames_a_request_only_for_its_own_changes() {
    if !has_program("python3") {
        return;
    }
    let repo = Repo::new();
    let commit = |name: &str| repo.git(&["rev-parse", name]).trim().to_owned();
    let base = commit("main");
    for (branch, title) in [
        ("request", "Of the request"),
        ("ahead", "Ahead in the train"),
    ] {
        repo.git(&["switch", "-qc", branch, "main"]);
        repo.remember(title, &["--commit"]);
    }
    repo.git(&["switch", "-q", "main"]);
    repo.remember("Landed meanwhile", &[]);
    repo.commit_file(
        ".memory/lesson/broken.md",
        "---\nstatus: [\n---\n",
        "Break an entry",
    );
    let is_own = |report: String| {
        report
            .has("Of the request")
            .lacks("Landed meanwhile")
            .lacks("Ahead in the train")
            .lacks("broken");
    };

    repo.git(&["switch", "-q", "--detach", "request"]);
    is_own(run_gitlab_job(&repo, &base, ""));

    repo.git(&["switch", "-q", "--detach", "main"]);
    repo.git(&["merge", "-q", "--no-edit", "request"]);
    is_own(run_gitlab_job(&repo, &base, &commit("main")));

    // A train builds on the request ahead, and may squash, so that the source's commit is no
    // ancestor.
    repo.git(&["switch", "-q", "--detach", "main"]);
    repo.git(&["merge", "-q", "--no-edit", "ahead"]);
    let ahead = commit("HEAD");
    repo.git(&["merge", "-q", "--squash", "request"]);
    repo.git(&["commit", "-qm", "Squash"]);
    is_own(run_gitlab_job(&repo, &base, &ahead));

    run_gitlab_job(&repo, "", "").has("No memory changes");
}
