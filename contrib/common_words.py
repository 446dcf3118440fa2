#!/usr/bin/env python3
"""Count how common each word is in writing about software, and print src/index/words/common.txt.

Each line has a stem and its rarity, which is n if about one paragraph in 2^n holds it. The share is the median over the
projects, so a word that only a few of them are about does not count as common. Only these counts are kept, no text.

It takes the projects' clones, and needs snowballstemmer 2.2.0, whose stems are those of the rust-stemmers crate.
"""

import argparse
import importlib
import io
import math
import re
import subprocess
import tarfile
from collections import Counter
from collections.abc import Iterator
from functools import cache
from statistics import median

# The file in the repository was counted from these projects on GitHub.
PROJECTS = """django/deps emberjs/rfcs golang/proposal kubernetes/design-proposals-archive matrix-org/matrix-spec-proposals
microsoft/code-with-engineering-playbook NixOS/rfcs npm/rfcs python/peps reactjs/rfcs rust-lang/rfcs tensorflow/community
thoughtbot/guides tikv/rfcs"""
# A word that is not listed counts as one step rarer than this.
RAREST_LISTED = 12
MIN_WORDS_IN_PARAGRAPH = 8
NOT_PROSE = re.compile(r"```.*?```|`[^`\n]*`|https?://\S+|<[^>\n]*>", re.DOTALL)
STEMMER = importlib.import_module("snowballstemmer").stemmer("english")


@cache
def stem(word: str) -> str:
    return str(STEMMER.stemWord(word))


def paragraphs(clone: str) -> Iterator[set[str]]:
    """The stems of each paragraph of the project's documents."""
    archive = subprocess.run(
        ["git", "-C", clone, "archive", "HEAD", "--", ":(glob)**/*.[mr][ds]*"], capture_output=True, check=True
    )
    with tarfile.open(fileobj=io.BytesIO(archive.stdout)) as files:
        for member in files:
            if member.name.endswith((".md", ".rst")) and member.isfile() and (file := files.extractfile(member)):
                prose = NOT_PROSE.sub(" ", file.read().decode(errors="replace"))
                for paragraph in re.split(r"\n\s*\n", prose.lower()):
                    words = re.findall(r"\b[a-z]+\b", paragraph)
                    if len(words) >= MIN_WORDS_IN_PARAGRAPH:
                        yield set(map(stem, words))


def shares(clone: str) -> dict[str, float]:
    """For each stem, the share of the project's paragraphs that hold it."""
    all_paragraphs = list(paragraphs(clone))
    holders = Counter(word for paragraph in all_paragraphs for word in paragraph)
    return {word: count / len(all_paragraphs) for word, count in holders.items()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, epilog=f"Clone these from GitHub: {PROJECTS}")
    parser.add_argument("clones", nargs="+")
    projects = [shares(clone) for clone in parser.parse_args().clones]
    for word in sorted({word for project in projects for word in project}):
        share = median(project.get(word, 0) for project in projects)
        if share > 0 and (rarity := round(-math.log2(share))) <= RAREST_LISTED:
            print(word, rarity)


if __name__ == "__main__":
    main()
