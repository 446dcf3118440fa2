#!/usr/bin/env python3
"""Anchor the functions in a folder of real code, run a formatter over it, and count the false alarms.

    formatters.py DIR rs rustfmt --edition 2021 --config max_width=60,hard_tabs=true
    formatters.py DIR js prettier --write --print-width 60 --single-quote --no-semi

Functions are found by their layout, without our parser: from a line that opens one to the brace or `end` below it.
"""

import argparse
import re
from collections import Counter
from pathlib import Path

from sandbox import Repo, entry_id, finish

OPENING = re.compile(r"^([ \t]*)(?:(?:[\w()]+ )*(?:fn|func?|function\*?|def) |(?=\w+\(\) \{$))(\w+)", re.MULTILINE)
MOST_FILES = 150


def functions(source: str) -> dict[str, str]:
    """The text of each function whose name is unique in its file."""
    found = list(OPENING.finditer(source))
    uses = Counter(opening[2] for opening in found)
    texts = {}
    for opening in found:
        closing = re.compile(rf"\n{opening[1]}(}}|end\b)").search(source, opening.end())
        if uses[opening[2]] == 1 and closing:
            texts[opening[2]] = source[opening.start() : closing.start()]
    return texts


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("-v", action="store_true", help="print each false alarm's diff")
    parser.add_argument("folder", type=Path)
    parser.add_argument("ending")
    parser.add_argument("formatter", nargs=argparse.REMAINDER)
    args = parser.parse_args()

    repo, before = Repo.new(), {}
    files = [file for file in sorted(args.folder.rglob(f"*.{args.ending}")) if file.is_file()][:MOST_FILES]
    paths = [str(file.relative_to(args.folder)) for file in files]
    for file, path in zip(files, paths):
        repo.write(path, file.read_bytes())
        for name, text in functions(file.read_text(errors="replace")).items():
            ident = entry_id(f"{path}#{name}")
            before[ident] = (path, name, text)
            repo.write(f".memory/context/{ident}.md", f'---\nid: {ident}\nanchors: ["{path}#{name}"]\n---\n# {name}\n')
    repo.run("git", "memory", "check", "--fix")
    repo.commit("Add code and entries")
    anchored = {e["id"] for e in repo.memory("list")["entries"] if e["anchors"][0]["state"] == "fresh"}

    repo.run(*args.formatter, *paths)
    after = {path: functions((repo.path / path).read_text(errors="replace")) for path in paths}
    rewritten = {ident for ident, (path, name, text) in before.items() if after[path].get(name) != text} & anchored
    flagged = [entry for entry in repo.memory("stale", "-p")["entries"] if entry["id"] in anchored]
    if args.v:
        for entry in flagged:
            print(entry["anchors"][0], entry["causes"][0].get("diff"), sep="\n")
    finish(
        len(flagged) <= len(rewritten) / 10 and len(rewritten) > 0,
        f"{args.formatter[0]} rewrote {len(rewritten)} of {len(anchored)} functions; {len(flagged)} flagged",
    )


if __name__ == "__main__":
    main()
