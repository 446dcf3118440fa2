#!/usr/bin/env python3
"""Count the credentials that `check` misses, and its false alarms, on other people's text.

    credentials.py --gitleaks CHECKOUT --detect-secrets CHECKOUT --prose FOLDER --prose FOLDER

A hash of each file's name puts it in the development half or the held-out half. Change the check while looking only at
the first, which is all that -v prints. In a folder of prose, each line of a corpus.jsonl is a text, and so is each .md,
.yml and other .jsonl file. Every alarm there is counted, so read them: some may be real.
"""

import argparse
import ast
import hashlib
import json
from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import Path

from go_examples import read_rules
from sandbox import Repo, entry_id, entry_text

HALVES = ("development", "held-out")


@dataclass
class Example:
    source: str
    text: str
    group: str = ""
    flagged: list[str] = field(default_factory=list)

    @property
    def half(self) -> str:
        return HALVES[hashlib.sha256(self.source.encode()).digest()[0] % 2]


def check(examples: list[Example]) -> None:
    """Makes each example an entry, and notes the lines in which `check` finds a credential."""
    repo, by_path = Repo.new(), {}
    repo.write(".memory/config.yaml", "format: 1\n")
    for number, example in enumerate(examples):
        ident = entry_id(str(number))
        path, text = f".memory/context/{ident}.md", entry_text(ident, "Example", example.text)
        repo.write(path, text)
        by_path[path] = (example, text.split("\n"))
    result = json.loads(repo.run("git", "memory", "check", "--json").stdout)
    if result["checked"] != len(examples):
        print(f"  {len(examples) - result['checked']} texts could not be read as entries, and count as not flagged")
    for problem in result["problems"]:
        if problem["code"] == "secret":
            example, lines = by_path[problem["path"]]
            example.flagged.append(lines[problem["line"] - 1])


def share(part: int, whole: int) -> str:
    return f"{part} of {whole} ({part / max(whole, 1):.1%})"


def report_misses(title: str, examples: list[Example], verbose: bool) -> None:
    print(title)
    check(examples)
    for half in HALVES:
        groups = defaultdict(list)
        for example in examples:
            if example.half == half:
                groups[example.group].append(example)
        missed = {name: [example for example in group if not example.flagged] for name, group in groups.items()}
        # Some rules have one example and some a hundred, so the mean over rules is given too.
        mean = sum(len(missed[name]) / len(groups[name]) for name in groups) / max(len(groups), 1)
        total = share(sum(map(len, missed.values())), sum(map(len, groups.values())))
        print(f"  {half}: missed {total}; mean over {len(groups)} rules {mean:.1%}")
        for name, group in missed.items():
            if verbose and group and half == HALVES[0]:
                print(f"    {name}, {len(group)} of {len(groups[name])}:", [example.text[:90] for example in group[:3]])


def report_alarms(title: str, examples: list[Example], verbose: bool) -> None:
    print(title)
    check(examples)
    for half in HALVES:
        texts = [example for example in examples if example.half == half]
        flagged = [example for example in texts if example.flagged]
        lines = sum(bool(line.strip()) for example in texts for line in example.text.split("\n"))
        alarms = sum(len(example.flagged) for example in flagged)
        print(f"  {half}: flagged {share(len(flagged), len(texts))} texts, {alarms} of {lines} lines")
        if verbose and half == HALVES[0]:
            for example in flagged:
                print(f"    {example.source}:", [line[:200] for line in example.flagged])


def detect_secrets_examples(checkout: Path, flagged: bool) -> list[Example]:
    """The literal `(payload, should_flag)` pairs in the tests of its plugins."""
    examples = []
    for file in sorted((checkout / "tests/plugins").glob("*_test.py")):
        # Public IP addresses are no credentials.
        if file.name == "ip_public_test.py":
            continue
        for node in ast.walk(ast.parse(file.read_text())):
            match node:
                case ast.Tuple(elts=[ast.Constant(value=str(text)), ast.Constant(value=bool(should_flag))]):
                    if should_flag == flagged:
                        examples.append(Example(file.name, text, file.name))
    return examples


def prose(folder: Path) -> list[Example]:
    examples = []
    for file in sorted(folder.rglob("*")):
        name = file.relative_to(folder).as_posix()
        if file.name == "corpus.jsonl":
            for record in map(json.loads, file.read_bytes().splitlines()):
                examples.append(Example(f"{name}#{record['id']}", f"{record['title']}\n{record['text']}"))
        elif file.is_file() and file.suffix in (".md", ".yml", ".jsonl") and file.name != "queries.jsonl":
            examples.append(Example(name, file.read_text(errors="replace")))
    return examples


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("-v", action="store_true", help="print the development half's misses and alarms")
    parser.add_argument("--gitleaks", type=Path, help="a checkout of gitleaks/gitleaks")
    parser.add_argument("--detect-secrets", type=Path, help="a checkout of Yelp/detect-secrets")
    parser.add_argument("--prose", type=Path, action="append", default=[], help="a folder of text without credentials")
    args = parser.parse_args()
    if not (args.gitleaks or args.detect_secrets or args.prose):
        parser.error("give at least one set of data")

    if args.gitleaks:
        rules = read_rules(args.gitleaks)
        secrets = [Example(rule.file, text, f"{rule.file} {n}") for n, rule in enumerate(rules) for text in rule.secrets]
        readable = sum(bool(rule.secrets) for rule in rules)
        report_misses(f"gitleaks' true positives, from {readable} of {len(rules)} rules", secrets, args.v)
        others = [Example(rule.file, text) for rule in rules for text in rule.others]
        report_alarms("gitleaks' false positives", others, args.v)
    if args.detect_secrets:
        report_misses("detect-secrets' positives", detect_secrets_examples(args.detect_secrets, True), args.v)
        report_alarms("detect-secrets' negatives", detect_secrets_examples(args.detect_secrets, False), args.v)
    for folder in args.prose:
        report_alarms(str(folder), prose(folder), args.v)


if __name__ == "__main__":
    main()
