#!/usr/bin/env python3
"""Keep one comment on a pull request equal to the report of `git memory review --format markdown`.

Usage: post_review.py github|gitlab REPORT. All else comes from the job's environment. Where the comment
cannot be written, as on a fork, the report goes to GitHub's job summary or to GitLab's job log.

A comment is added only once every page of comments has been read and none is ours. When in doubt, nothing is posted.
"""

import http.client
import json
import os
import sys
import time
import urllib.error
import urllib.request
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

MARKER = "<!-- git-memory review -->"
NOTHING_TO_SAY = "\nNo memory changes"
# Seconds before each further try of a request that is safe to repeat.
PAUSES = (1, 2)
# For a server that ignores `page`, and so never sends an empty one.
MAX_PAGES = 200


class ForgeError(Exception):
    """A request failed, or its reply made no sense. `status` is the HTTP status, if there was one."""

    def __init__(self, message: str, status: int | None = None, is_rate_limit: bool = False) -> None:
        super().__init__(message)
        self.status = status
        self.may_pass = status is None or status == 429 or status >= 500 or is_rate_limit


@dataclass
class Comment:
    id: int
    body: str
    author: dict[str, Any]

    @classmethod
    def read(cls, found: Any) -> "Comment":
        if not isinstance(found, dict) or not isinstance(found.get("id"), int):
            raise ForgeError("the list of comments holds something else")
        # The author of a deleted account's comment is null.
        body, author = found.get("body") or "", found.get("user") or found.get("author") or {}
        if not isinstance(body, str) or not isinstance(author, dict):
            raise ForgeError(f"comment {found['id']} has an unknown shape")
        return cls(found["id"], body, author)


@dataclass
class Forge:
    headers: dict[str, str]
    user_url: str
    comments_url: str
    comment_url: str
    update_method: str
    # GitHub gives each job a token that belongs to no user, and that posts as a bot.
    has_job_tokens: bool = False

    def send(self, method: str, url: str, text: str | None = None) -> Any:
        data = None if text is None else json.dumps({"body": text}).encode()
        request = urllib.request.Request(url, data, {"Content-Type": "application/json"}, method=method)
        for name, value in self.headers.items():
            request.add_unredirected_header(name, value)
        try:
            with urllib.request.urlopen(request, timeout=30) as reply:
                return json.load(reply) if method == "GET" else None
        except urllib.error.HTTPError as error:
            is_rate_limit = "Retry-After" in error.headers or error.headers.get("X-RateLimit-Remaining") == "0"
            raise ForgeError(f"{method} {url} gave HTTP {error.code}", error.code, is_rate_limit) from error
        except (OSError, http.client.HTTPException, ValueError) as error:
            # Only the error's name is shown, since its text may quote the token.
            reason = error if isinstance(error, OSError) else type(error).__name__
            raise ForgeError(f"{method} {url} failed: {reason}") from error

    def send_patiently(self, method: str, url: str, text: str | None = None) -> Any:
        for pause in PAUSES:
            try:
                return self.send(method, url, text)
            except ForgeError as error:
                if not error.may_pass:
                    raise
            time.sleep(pause)
        return self.send(method, url, text)

    def comments(self) -> Iterator[Comment]:
        for page in range(1, MAX_PAGES + 1):
            found = self.send_patiently("GET", f"{self.comments_url}?per_page=100&page={page}")
            if not isinstance(found, list):
                raise ForgeError("the reply is not a list of comments")
            if not found:
                return
            yield from map(Comment.read, found)
        raise ForgeError("the list of comments does not end")

    def own_user(self) -> int | None:
        """The id of the token's user, or None for a job's token."""
        try:
            user = self.send_patiently("GET", self.user_url)
        except ForgeError as error:
            if self.has_job_tokens and error.status == 403 and not error.may_pass:
                return None
            raise
        if not isinstance(user, dict) or not isinstance(user.get("id"), int):
            raise ForgeError("the reply does not say whose token this is")
        return int(user["id"])

    def own_comment(self) -> Comment | None:
        """Anyone can begin a comment with our marker, so its author counts too."""
        me = self.own_user()
        for comment in self.comments():
            is_ours = comment.author.get("type") == "Bot" if me is None else comment.author.get("id") == me
            if is_ours and comment.body.startswith(MARKER):
                return comment
        return None

    def post(self, report: str) -> None:
        text, comment = f"{MARKER}\n{report}", self.own_comment()
        if comment is None and NOTHING_TO_SAY not in report:
            # Never repeated: the comment may be there although the reply was lost. The next run finds it.
            self.send("POST", self.comments_url, text)
        elif comment is not None and comment.body.strip() != text.strip():
            self.send_patiently(self.update_method, f"{self.comment_url}/{comment.id}", text)


def github() -> Forge:
    api, event = os.environ["GITHUB_API_URL"], json.loads(Path(os.environ["GITHUB_EVENT_PATH"]).read_bytes())
    issues = f"{api}/repos/{os.environ['GITHUB_REPOSITORY']}/issues"
    headers = {"Authorization": f"Bearer {os.environ['GITHUB_TOKEN']}", "Accept": "application/vnd.github+json"}
    number = event["pull_request"]["number"]
    comments = f"{issues}/{number}/comments"
    return Forge(headers, f"{api}/user", comments, f"{issues}/comments", "PATCH", has_job_tokens=True)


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
    except (ForgeError, OSError, KeyError, ValueError) as error:
        print(f"Could not comment ({type(error).__name__}: {error}), so the report is here instead.")
        if summary := os.environ.get("GITHUB_STEP_SUMMARY"):
            with open(summary, "a", encoding="utf-8") as file:
                file.write(report)
        else:
            print(report)


if __name__ == "__main__":
    main()
