"""Finds the functions of any language for anchors.py, with nothing of ours: by Pygments and, in C++ and C#, by ctags.

It is rough. Two functions count as alike if they have the same words, numbers and operators.
"""

import json
import re
from collections.abc import Iterator
from typing import NamedTuple

from pygments.lexers import get_lexer_for_filename
from pygments.token import Comment, String, is_token_subtype
from sandbox import Repo

# Where a keyword begins a function. The languages without one are left to Universal Ctags.
OPENINGS = {
    "kt": r"[\w@ ]*\bfun (?:<.*?> )?(?:[\w<>?, ]+\.)?(\w+)\(",
    "swift": r"[\w@ ]*\bfunc (\w+)[(<]",
    "php": r"[\w ]*\bfunction (\w+)\(",
    "rb": r" *def (?:self\.)?(\w+[?!]?)(?:[ (]|$)",
    "sh": r" *(?:function )?([\w-]+) ?\(\)",
}
ATTRIBUTE = re.compile(r"\s*(@|#?\[|template\b)")
# What counts of a token.
IN_CODE = re.compile(r"\w+|[-+*/%=!<>&|?$]")
IN_STRING = re.compile(r"""\w+|[^\s'"]""")
LONGEST = 500


class Found(NamedTuple):
    name: str
    first: int
    # None for a declaration with no body, and for a body that is an expression.
    last: int | None
    text: str
    words: str


def openings(repo: Repo, path: str, lines: list[str]) -> Iterator[tuple[str, int]]:
    pattern = OPENINGS.get(path.rsplit(".", 1)[-1])
    if pattern:
        matches = ((re.match(pattern, line), index) for index, line in enumerate(lines))
        yield from ((match[1], index) for match, index in matches if match)
        return
    for line in repo.run("ctags", "--output-format=json", "--fields=+nK", path).stdout.splitlines():
        tag = json.loads(line)
        name = tag["name"]
        # For a lambda, ctags makes up a name that is not in the code.
        if tag.get("kind") in ("function", "method") and name.isidentifier() and not name.startswith("__anon"):
            is_constructor = re.split(r"\W+", tag.get("scope", ""))[-1] == name
            yield f"{name}.{name}" if is_constructor else name, tag["line"] - 1


def code_tokens(path: str, source: str) -> Iterator[tuple[int, bool, str]]:
    """The offset and text of each token that is no comment, and whether it is in a string."""
    for offset, kind, text in get_lexer_for_filename(path, startinline=True).get_tokens_unprocessed(source + "\n"):
        if not is_token_subtype(kind, Comment) or is_token_subtype(kind, Comment.Preproc):
            yield offset, is_token_subtype(kind, String), text


def length_in_lines(path: str, lines: list[str]) -> int | None:
    indent = lines[0][: len(lines[0]) - len(lines[0].lstrip())]
    if path.endswith((".rb", ".sh")):
        closing = ("end",) if path.endswith(".rb") else ("}", ")")
        beside = (
            index for index, line in enumerate(lines) if index and re.match(rf"{indent}(?!rescue|ensure)[^\s#{{]", line)
        )
        index = next(beside, None)
        return index + 1 if index and lines[index].strip() in closing else None
    source = "\n".join(lines)
    braces = parentheses = 0
    for offset, in_string, text in code_tokens(path, source):
        if in_string:
            continue
        is_in_head = not braces and not parentheses and offset > len(lines[0]) // 2
        begins_another = source.startswith("\n\n", offset) or text in ("fun", "func") and offset > len(lines[0])
        if is_in_head and (begins_another or text.strip() in (";", "=", "=>", "}")):
            return None
        parentheses += text.count("(") - text.count(")")
        braces += text.count("{") - text.count("}")
        if "}" in text and not braces and not parentheses:
            return source.count("\n", 0, offset) + 1
    return None


def functions_in(repo: Repo, path: str) -> Iterator[Found]:
    lines = (repo.path / path).read_text(errors="replace").split("\n")
    for name, index in openings(repo, path, lines):
        length = length_in_lines(path, lines[index : index + LONGEST])
        end = index + (length or 1)
        while index and ATTRIBUTE.match(lines[index - 1]):
            index -= 1
        text = "\n".join(lines[index:end])
        tokens = code_tokens(path, text)
        words = [w for _, in_string, token in tokens for w in (IN_STRING if in_string else IN_CODE).findall(token)]
        yield Found(name, index + 1, end if length else None, text, " ".join(words))
