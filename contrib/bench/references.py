#!/usr/bin/env python3
"""How right and how quick the dead references of `git memory stale` are.

references.py labels LABELS.tsv CLONES
    LABELS.tsv has the columns repo, commit, file, line, cited, detector, label and why. CLONES has a clone of each
    repository at that commit, called OWNER+NAME. Rows whose `why` begins with "borderline" are left out. Findings
    with no label are printed, to be judged and added to the file.
references.py speed REPOSITORY
    Times a first and a second `stale` against `git status`. It deletes that repository's caches.
"""

from __future__ import annotations

import argparse
import csv
import shutil
import statistics
import sys
import time
from collections.abc import Callable
from pathlib import Path

from sandbox import Repo, finish

GOAL = 0.9
FIRST_GOAL, SECOND_GOAL = 100, 10
# A quicker `git status` counts as this long.
FLOOR_SECONDS = 0.010
RUNS = 7

Place = tuple[str, str, int, str]


def place(repo: str, file: str, line: int | str, cited: str) -> Place:
    return repo, file, int(line), cited.removeprefix("./").rstrip("/")


def findings(clones: Path, name: str, commit: str) -> set[Place]:
    repo = Repo(clones / name.replace("/", "+"))
    if repo.git("rev-parse", "HEAD").strip() != commit:
        sys.exit(f"{repo.path} is not at {commit}")
    return {place(name, each["file"], each["line"], each["cited"]) for each in repo.memory("stale")["references"]}


def score(labels: Path, clones: Path) -> None:
    with labels.open(newline="", encoding="utf-8") as file:
        table = list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))
    found: set[Place] = set()
    for name, commit in sorted({(row["repo"], row["commit"]) for row in table}):
        found |= findings(clones, name, commit)
    rows = {place(row["repo"], row["file"], row["line"], row["cited"]): row for row in table}
    borderline = {key for key, row in rows.items() if row["why"].startswith("borderline")}
    found -= borderline
    dead = {key for key, row in rows.items() if row["label"] == "dead"} - borderline
    wanted = {key for key in dead if rows[key]["detector"] == "history"}
    unlabelled = found - rows.keys()
    labelled = found - unlabelled
    for verdict, places in [("wrong", labelled - dead), ("missed", wanted - found), ("no label", unlabelled)]:
        for each in sorted(places):
            print(verdict, *each, sep="\t")
    right, caught = len(labelled & dead), len(wanted & found)
    finish(
        right >= GOAL * len(labelled) and caught >= GOAL * len(wanted),
        f"{right} of {len(labelled)} labelled findings are dead, and {len(unlabelled)} have no label; "
        f"{caught} of {len(wanted)} dead references that history shows are found",
    )


def median_seconds(repo: Repo, args: list[str], prepare: Callable[[], object] = lambda: None) -> float:
    times = []
    for _ in range(RUNS):
        prepare()
        start = time.perf_counter()
        repo.git(*args)
        times.append(time.perf_counter() - start)
    return statistics.median(times)


def speed(path: Path) -> None:
    repo = Repo(path)
    caches = Path(repo.git("rev-parse", "--absolute-git-dir").strip()) / "memory-cache"
    status = median_seconds(repo, ["status"])
    first = median_seconds(repo, ["memory", "stale"], lambda: shutil.rmtree(caches, ignore_errors=True))
    second = median_seconds(repo, ["memory", "stale"])
    unit = max(status, FLOOR_SECONDS)
    files = len(repo.git("ls-files").splitlines())
    finish(
        first <= FIRST_GOAL * unit and second <= SECOND_GOAL * unit,
        f"{files} files: git status {status * 1000:.0f} ms, a first stale {first * 1000:.0f} ms ({first / unit:.0f}x), "
        f"a second {second * 1000:.0f} ms ({second / unit:.1f}x)",
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    modes = parser.add_subparsers(dest="mode", required=True)
    labels = modes.add_parser("labels")
    labels.add_argument("labels", type=Path)
    labels.add_argument("clones", type=Path)
    modes.add_parser("speed").add_argument("repository", type=Path)
    args = parser.parse_args()
    if args.mode == "labels":
        score(args.labels, args.clones)
    else:
        speed(args.repository)


if __name__ == "__main__":
    main()
