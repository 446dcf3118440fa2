#!/usr/bin/env python3
"""Plant 50 copies among real texts, and count what `consolidate` finds. Takes corpus.jsonl files (`title`, `text`).

A reworded copy loses a tenth of its words, has another tenth replaced, and gets its sentences shuffled. A partial
copy keeps half of the sentences, in a row. Both lose a fifth of the title's words. A copy is found if one proposal
names it with its original: a merge, or a possible contradiction when a word that was lost or replaced may matter.
"""

import argparse
import json
import random
import re
from collections import Counter
from pathlib import Path

from sandbox import Repo, entry_id, entry_text, finish


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path, nargs="+")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("-v", action="store_true", help="print what was missed or not merged, and the other pairs")
    args = parser.parse_args()
    rng, repo = random.Random(args.seed), Repo.new()
    docs = [json.loads(line) for file in args.corpus for line in file.read_bytes().splitlines()]
    vocabulary = [word for doc in docs for word in doc["text"].split() if word.isalpha()]

    def write(key: str, title: str, text: str) -> str:
        repo.write(f".memory/issue/note-{entry_id(key)}.md", entry_text(entry_id(key), title, text))
        return entry_id(key)

    def reworded(sentence: str) -> str:
        kept = (word for word in sentence.split() if rng.random() > 0.1)
        return " ".join(rng.choice(vocabulary) if rng.random() < 0.11 else word for word in kept)

    ids, planted = [write(str(n), doc["title"], doc["text"]) for n, doc in enumerate(docs)], {}
    for count, n in enumerate(rng.sample(range(len(docs)), 50)):
        sentences, title = re.split(r"(?<=[.!?])\s+|\n+", docs[n]["text"]), docs[n]["title"].split()
        if count % 2:
            start = rng.randrange(len(sentences) // 2 + 1)
            sentences = sentences[start : start + (len(sentences) + 1) // 2]
        else:
            sentences = [reworded(sentence) for sentence in rng.sample(sentences, len(sentences))]
        for _ in range(len(title) // 5):
            title.pop(rng.randrange(len(title)))
        planted[write(f"copy {n}", " ".join(title), "\n".join(sentences))] = ids[n]

    found: dict[str, str] = {}
    others: Counter[str] = Counter()
    for proposal in repo.memory("consolidate", "--dry-run")["proposals"]:
        members = [entry["id"] for entry in proposal["entries"]]
        copies = [copy for copy in members if planted.get(copy) in members]
        found |= dict.fromkeys(copies, proposal["action"])
        extra = len({planted.get(member, member) for member in members}) - 1
        others[proposal["action"]] += extra
        if args.v and (extra or proposal["action"] != "merge"):
            print("other:" if extra else "planted:", [entry["title"] for entry in proposal["entries"]])
            print(f"    {proposal['action']}: {proposal['reason']}")
    if args.v:
        print("missed:", [docs[ids.index(original)]["title"] for copy, original in planted.items() if copy not in found])
    merged = [found.get(copy) == "merge" for copy in planted]
    finish(
        len(found) >= 45 and others.total() <= 20,
        f"found {len(found)} of 50 copies, and would merge {sum(merged[1::2])} of 25 partial and {sum(merged[::2])} of 25"
        f" reworded ones; {others.total()} other pairs proposed, {others['merge']} of them as merges",
    )


if __name__ == "__main__":
    main()
