#!/usr/bin/env python3
"""How many paraphrases `remember` and `consolidate` notice, and how many distinct records they take for one.

paraphrases.tsv has, on each line, the title and text of an entry, and then those of its paraphrase. A model wrote them.
Each FOLDER is a real store with one Markdown file for each entry. Set GIT_MEMORY_MODEL to the model's folder.
"""

import argparse
from pathlib import Path

from questions import load
from sandbox import Repo


def proposed_pairs(repo: Repo) -> list[set[str]]:
    proposals = repo.memory("consolidate", "--dry-run")["proposals"]
    return [{entry["id"] for entry in proposal["entries"]} for proposal in proposals]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("stores", type=Path, nargs="*", metavar="FOLDER")
    stores = parser.parse_args().stores

    rows = [line.split("\t") for line in Path(__file__).with_suffix(".tsv").read_text().splitlines()]
    repo = Repo.new()
    originals = [repo.memory("remember", title, "-m", text)["entry"]["id"] for title, text, _, _ in rows]
    pairs, noticed, wrong = [], 0, 0
    for original, (_, _, title, text) in zip(originals, rows, strict=True):
        remembered = repo.memory("remember", title, "-m", text)
        similar = {entry["id"] for entry in remembered["similar"]}
        noticed += original in similar
        wrong += len(similar - {original})
        pairs.append({original, remembered["entry"]["id"]})
    proposed = proposed_pairs(repo)
    right = sum(pair in pairs for pair in proposed)
    print(f"remember: {noticed} of {len(rows)} paraphrases, and {wrong} other entries")
    print(f"consolidate: {right} of {len(rows)} paraphrases, and {len(proposed) - right} other pairs")

    repos = [load(folder) for folder in stores]
    if repos:
        entries = sum(len(repo.memory("list")["entries"]) for repo in repos)
        print(f"real stores: {sum(len(proposed_pairs(repo)) for repo in repos)} pairs among {entries} entries")


if __name__ == "__main__":
    main()
