"""Reads the examples with which gitleaks validates its rules, without running its code.

They are Go expressions made of string literals and a few helpers, which fill a pattern with random characters or put a
value into many spellings. This evaluates that much of Go. The patterns and spellings are read from the checkout.
"""

from __future__ import annotations

import ast
import random
import re
import string
from dataclasses import dataclass, field
from pathlib import Path

LITERAL = r'`[^`]*`|"(?:\\.|[^"\\\n])*"'
TOKEN = re.compile(rf"{LITERAL}|//[^\n]*|/\*.*?\*/|\[\]string|map\[string\]string|\.\.\.|:=|\w+(?:\.\w+)*|\S", re.DOTALL)
ATOM = re.compile(r"\(\?i\)|(\((?:\?i?:)?[^()]*\)|\[(?:\\.|[^\]])+\]|\\.|[^()|])(\{\d+,?\d*\}|[?+*])?")


class Unsupported(Exception):
    """An expression that needs more of Go, or of its regular expressions, than we have."""


@dataclass
class Rule:
    file: str
    secrets: list[str]
    others: list[str]


def unquote(literal: str) -> str:
    return literal[1:-1] if literal.startswith("`") else str(ast.literal_eval(literal))


def fill(pattern: str, chance: random.Random) -> str:
    """A random string that matches the pattern."""
    text, at = "", 0
    while at < len(pattern):
        found = ATOM.match(pattern, at)
        if not found:
            raise Unsupported(pattern)
        at, atom = found.end(), found[1]
        if not atom:
            continue
        repeat = {None: "1", "?": "0,1", "+": "1,", "*": "0,"}.get(found[2]) or found[2][1:-1]
        least, comma, most = repeat.partition(",")
        for _ in range(chance.randint(int(least), int(most or least)) if comma else int(least)):
            if atom.startswith("("):
                text += fill(chance.choice(re.sub(r"^\((\?i?:)?", "", atom[:-1]).split("|")), chance)
            else:
                text += chance.choice(re.findall(atom, string.printable) or [atom])
    return text


@dataclass
class Evaluator:
    tokens: list[str]
    helpers: dict[str, str]
    spellings: list[str]
    chance: random.Random
    variables: dict[str, list[str]] = field(default_factory=dict)
    at: int = 0

    def take(self) -> str:
        self.at += 1
        return self.tokens[self.at - 1]

    def skip(self, token: str) -> bool:
        found = self.tokens[self.at : self.at + 1] == [token]
        self.at += found
        return found

    def expression(self) -> list[str]:
        """A string is a list of one."""
        value = self.term()
        while self.skip("+"):
            value = [value[0] + self.term()[0]]
        return value

    def items(self, closer: str) -> list[list[str]]:
        items = []
        while not self.skip(closer):
            item = self.expression()
            items.append(self.expression() if self.skip(":") else item)
            self.skip("...")
            self.skip(",")
        return items

    def term(self) -> list[str]:
        token = self.take()
        if token[0] in '`"':
            return [unquote(token)]
        if token.endswith("]string") and self.skip("{"):
            return [text for item in self.items("}") for text in item]
        if self.skip("("):
            return self.call(token, [text for item in self.items(")") for text in item])
        if token not in self.variables:
            raise Unsupported(token)
        return self.variables[token]

    def call(self, name: str, args: list[str]) -> list[str]:
        if name == "append":
            return args
        if name == "secrets.NewSecret":
            return [fill(args[0], self.chance)]
        if name == "utils.GenerateSampleSecrets":
            names = [text.replace("{i}", args[0]).replace("{I}", args[0].upper()) for text in self.spellings]
            return [text.replace("{s}", args[1]) for text in names]
        if name in self.helpers:
            args = [self.helpers[name], *args]
        elif name != "fmt.Sprintf":
            raise Unsupported(name)
        if args[0].count("%s") != len(args) - 1:
            raise Unsupported(args[0])
        values = iter(args[1:])
        return [re.sub("%s", lambda _: next(values), args[0])]

    def assignments(self) -> None:
        """Evaluates each assignment that it can. A variable whose assignment it cannot read has no value."""
        for at, token in enumerate(self.tokens):
            if token in (":=", "="):
                self.at = at + 1
                try:
                    self.variables[self.tokens[at - 1]] = self.expression()
                except Unsupported:
                    self.variables.pop(self.tokens[at - 1], None)


def read_rules(checkout: Path) -> list[Rule]:
    """Every rule. One whose examples cannot be evaluated has none."""
    folder = checkout / "cmd/generate/config"
    utilities = (folder / "utils/generate.go").read_text() + (folder / "utils/patterns.go").read_text()
    formats = re.findall(rf"func (\w+)\([^)]*\) string {{\s*return (?:fmt\.Sprintf\()?({LITERAL})", utilities)
    helpers = {f"utils.{name}": unquote(literal) for name, literal in formats}
    spellings = [unquote(literal) for literal in re.findall(rf'(?m)^\t\t"[^"]+":\s+({LITERAL}),', utilities)]

    rules = []
    for file in sorted((folder / "rules").glob("*.go")):
        chance = random.Random(file.name)
        for function in re.split(r"(?m)^func (?=\w+\(\) \*config\.Rule)", file.read_text())[1:]:
            tokens = [token for token in TOKEN.findall(function) if not token.startswith(("//", "/*"))]
            evaluator = Evaluator(tokens, helpers, spellings, chance)
            evaluator.assignments()
            secrets, others = (evaluator.variables.get(name, []) for name in ("tps", "fps"))
            rules.append(Rule(file.name, list(filter(None, secrets)), list(filter(None, others))))
    return rules
