#!/usr/bin/env python3
"""Keep one comment on a pull request equal to the report of `git memory review --format markdown`.

Usage: post_review.py github|gitlab REPORT. All else comes from the job's environment. Where the comment
cannot be written, as on a fork, the report goes to GitHub's job summary or to GitLab's job log.
"""

import json
import os
import sys
import urllib.request
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

MARKER = "<!-- git-memory review -->"
NOTHING_TO_SAY = "\nNo memory changes"


@dataclass
class Forge:
    headers: dict[str, str]
    user_url: str
    comments_url: str
    comment_url: str
    update_method: str

    def call(self, method: str, url: str, text: str | None = None) -> Any:
        data = None if text is None else json.dumps({"body": text}).encode()
        request = urllib.request.Request(url, data, {"Content-Type": "application/json"}, method=method)
        for name, value in self.headers.items():
            request.add_unredirected_header(name, value)
        with urllib.request.urlopen(request, timeout=30) as reply:
            return json.load(reply)

    def comments(self) -> Iterator[Any]:
        page = 1
        while found := self.call("GET", f"{self.comments_url}?per_page=100&page={page}"):
            yield from found
            page += 1

    def own_comment(self) -> Any:
        """Anyone can begin a comment with our marker, so its author counts too."""
        try:
            me = self.call("GET", self.user_url)["id"]
        except OSError:
            me = None  # A job's own token belongs to no user, and posts as a bot.
        for comment in self.comments():
            author = comment.get("user") or comment.get("author") or {}
            is_ours = author.get("type") == "Bot" if me is None else author.get("id") == me
            if is_ours and (comment.get("body") or "").startswith(MARKER):
                return comment
        return None

    def post(self, report: str) -> None:
        text, comment = f"{MARKER}\n{report}", self.own_comment()
        if comment is None and NOTHING_TO_SAY not in report:
            self.call("POST", self.comments_url, text)
        elif comment is not None and comment["body"].strip() != text.strip():
            self.call(self.update_method, f"{self.comment_url}/{comment['id']}", text)


def github() -> Forge:
    api, event = os.environ["GITHUB_API_URL"], json.loads(Path(os.environ["GITHUB_EVENT_PATH"]).read_bytes())
    issues = f"{api}/repos/{os.environ['GITHUB_REPOSITORY']}/issues"
    headers = {"Authorization": f"Bearer {os.environ['GITHUB_TOKEN']}", "Accept": "application/vnd.github+json"}
    number = event["pull_request"]["number"]
    return Forge(headers, f"{api}/user", f"{issues}/{number}/comments", f"{issues}/comments", "PATCH")


def gitlab() -> Forge:
    api, project = os.environ["CI_API_V4_URL"], os.environ["CI_MERGE_REQUEST_PROJECT_ID"]
    notes = f"{api}/projects/{project}/merge_requests/{os.environ['CI_MERGE_REQUEST_IID']}/notes"
    return Forge({"PRIVATE-TOKEN": os.environ["GIT_MEMORY_TOKEN"]}, f"{api}/user", notes, notes, "PUT")


def main() -> None:
    forges = {"github": github, "gitlab": gitlab}
    if len(sys.argv) != 3 or sys.argv[1] not in forges:
        sys.exit(__doc__)
    report = Path(sys.argv[2]).read_text(encoding="utf-8")
    try:
        forges[sys.argv[1]]().post(report)
    except (OSError, KeyError, ValueError) as error:
        print(f"Could not comment ({error!r}), so the report is here instead.")
        if summary := os.environ.get("GITHUB_STEP_SUMMARY"):
            with open(summary, "a", encoding="utf-8") as file:
                file.write(report)
        else:
            print(report)


if __name__ == "__main__":
    main()
