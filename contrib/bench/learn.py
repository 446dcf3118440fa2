#!/usr/bin/env python3
"""What `git memory learn` finds in real transcripts, and what that costs.

CLONE is a clone of a project that keeps its Claude Code transcripts on the branch entire/checkpoints/v1, such as
entireio/cli. They are copied into a throwaway home, as if they had been held in a throwaway clone.

learn.py digest CLONE [--only REGEX]
    Prints the first 30 candidates, to be judged. Of each conversation it takes the longest checkpoint. With --only
    it takes those whose working folder matches, which picks out people.
learn.py speed CLONE
    Takes every checkpoint, and times a first and a second run against `grep -c`.
"""

from __future__ import annotations

import argparse
import os
import re
import shutil
import statistics
import subprocess
import sys
import time
from collections.abc import Iterator
from pathlib import Path

from sandbox import ENV, ROOT, Repo, finish

BRANCH = "entire/checkpoints/v1"
FOLDER = ROOT / "home/.claude/projects/measured"
TIMES_GREP, MEGABYTES = 5, 100
RUNS = 7


def checkpoints(source: Repo, clone: Repo, only: str) -> Iterator[bytes]:
    """Each transcript, with the clone's path in place of its working folder."""
    tip = source.git("for-each-ref", "--count=1", "--format=%(objectname)", f"refs/**/{BRANCH}").strip()
    if not tip:
        sys.exit(f"{source.path} has no branch {BRANCH}")
    for line in source.git("ls-tree", "-r", tip).splitlines():
        if line.endswith("/full.jsonl"):
            # A partial clone lacks some, which then come out empty.
            text = source.run("git", "cat-file", "blob", line.split()[2]).stdout
            folder = re.search(rb'"cwd":"([^"]+)"', text)
            if folder and re.search(only.encode(), folder[1]):
                yield text.replace(folder[1], bytes(clone.path))


def digest(source: Repo, clone: Repo, only: str) -> None:
    for text in checkpoints(source, clone, only):
        session = re.findall(rb'"sessionId":"([\w-]+)"', text)[-1]
        file = FOLDER / f"{session.decode()}.jsonl"
        if not file.exists() or file.stat().st_size < len(text):
            file.write_bytes(text)
    print(clone.git("memory", "learn", "--source=transcripts", "--limit=30", "--budget=100000"))


def timed(clone: Repo, *command: str) -> float:
    # The output goes to a pipe, since grep stops at the first match when it goes to /dev/null.
    started = time.perf_counter()
    subprocess.run(command, cwd=clone.path, env=ENV, capture_output=True, check=True)
    return time.perf_counter() - started


def speed(source: Repo, clone: Repo) -> None:
    for number, text in enumerate(checkpoints(source, clone, "")):
        (FOLDER / f"{number}.jsonl").write_bytes(text)
    files = sorted(FOLDER.iterdir())
    os.sync()
    learn = ("git-memory", "learn", "--source=transcripts")
    greps, firsts, seconds = [], [], []
    for _ in range(RUNS):
        shutil.rmtree(clone.path / ".git/memory-cache", ignore_errors=True)
        greps.append(timed(clone, "grep", "-c", '"type":"user"', *map(str, files)))
        firsts.append(timed(clone, *learn))
        seconds.append(timed(clone, *learn))
    read_again = clone.memory("learn", "--source=transcripts")["transcripts"]["new_bytes"]

    # A child's peak memory starts from its parent's, and this process has held whole transcripts.
    shutil.rmtree(clone.path / ".git/memory-cache")
    peak = "import os, sys; print(os.wait4(os.spawnvp(os.P_NOWAIT, sys.argv[1], sys.argv[1:]), 0)[2].ru_maxrss)"
    megabytes = int(clone.run(sys.executable, "-c", peak, *learn).stdout.split()[-1]) / 1024

    grep, first, second = map(statistics.median, (greps, firsts, seconds))
    finish(
        first <= TIMES_GREP * grep and megabytes < MEGABYTES and read_again == 0,
        f"{len(files)} files, {sum(file.stat().st_size for file in files) / 1e6:.0f} MB: grep -c {grep:.2f} s; "
        f"first run {first:.2f} s ({first / grep:.1f} times) in {megabytes:.0f} MB; "
        f"second run {second:.3f} s, reading {read_again} bytes",
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("what", choices=["digest", "speed"])
    parser.add_argument("clone", type=Path)
    parser.add_argument("--only", default="", metavar="REGEX")
    args = parser.parse_args()
    source = Repo(args.clone.resolve())
    clone = Repo.clone(source.path, "--shared")
    FOLDER.mkdir(parents=True)
    if args.what == "digest":
        digest(source, clone, args.only)
    else:
        speed(source, clone)


if __name__ == "__main__":
    main()
