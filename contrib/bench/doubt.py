#!/usr/bin/env python3
"""How well `doubt` tells the entries that have become false from those that still hold.

Each line of LABELS is an entry as it could have been written at one release of a project (`repo`, `old`, `title`,
`body`, `anchors`), with a `label` that says whether it is "true" or "false" at a later one (`new`). The sets in
truth/ are model-labelled. The entries are committed at the old release, and that commit is merged into the new one.
"""

import argparse
import json
import sys
from collections import Counter
from itertools import groupby
from pathlib import Path
from typing import Any

from sandbox import Repo, finish

LEAST_PRECISION = 0.8


def write_entry(repo: Repo, row: Any) -> str:
    """An anchor that is refused gives way to its file, and then to none."""
    files = [anchor.partition("#")[0] for anchor in row["anchors"]]
    for anchors in (row["anchors"], files, []):
        command = ["git", "memory", "remember", "--json", "--type=context", f"--message={row['body']}"]
        done = repo.run(*command, *(f"--anchor={anchor}" for anchor in anchors), "--", row["title"])
        if done.returncode == 0:
            return str(json.loads(done.stdout)["entry"]["id"])
    sys.exit(f"cannot write the entry {row['title']!r}")


def years_later(clone: Path, rows: list[Any]) -> list[Any]:
    """The entries of one project, as they are listed at its later release."""
    repo = Repo.clone(clone.resolve(), "--no-checkout")
    repo.git("checkout", "--quiet", "-B", "entries", rows[0]["old"])
    ids = [write_entry(repo, row) for row in rows]
    repo.commit("Write the entries")

    repo.git("checkout", "--quiet", "--force", "-B", "main", rows[0]["new"])
    # The old release may lie on a side branch, so only the store is taken from it.
    repo.git("merge", "--quiet", "--no-ff", "--no-commit", "--strategy=ours", "entries")
    repo.git("checkout", "entries", "--", ".memory")
    repo.commit("Merge the entries")
    listed = {entry["id"]: entry for entry in repo.memory("list")["entries"]}
    return [listed[ident] for ident in ids]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("labels", type=Path, metavar="LABELS")
    parser.add_argument("clones", type=Path, help="a folder with a clone of each project, under its own name")
    parser.add_argument("--verbose", action="store_true", help="print each entry's label, doubt and evidence")
    args = parser.parse_args()

    rows = [json.loads(line) for line in args.labels.read_text().splitlines()]
    counts = Counter[tuple[str, str]]()
    for project, group in groupby(rows, key=lambda row: str(row["repo"])):
        own = list(group)
        for row, entry in zip(own, years_later(args.clones / project.split("/")[1], own), strict=True):
            is_stale = any(anchor["state"] in ("changed", "gone") for anchor in entry["anchors"])
            signs = {"all": True, "stale anchor": is_stale, "any doubt": entry["doubt"], "likely": entry["doubt"] == "likely"}
            counts.update((sign, row["label"]) for sign, is_there in signs.items() if is_there)
            if args.verbose:
                print(f"{row['label']:7} {entry['doubt'] or '':8} {row['title']}: {entry['evidence'] or ''}")

    for sign in ("stale anchor", "any doubt", "likely"):
        shares = (f"{counts[sign, label]} of {counts['all', label]} {label}" for label in ("false", "true"))
        print(f"{sign:13}", ", ".join(shares))
    right, wrong = counts["likely", "false"], counts["likely", "true"]
    precision = right / max(right + wrong, 1)
    finish(precision >= LEAST_PRECISION, f"`likely` is right {precision:.0%} of the time (target {LEAST_PRECISION:.0%})")


if __name__ == "__main__":
    main()
