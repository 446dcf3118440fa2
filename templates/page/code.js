// Source code and diffs.

import { make } from "./dom.js";

const KEYWORDS = new Set(
  `async await begin break case catch class const continue def default defer do elif else elsif end enum except export
  extends false False final finally fn for from func function if impl implements import in interface let match module
  mut namespace new nil None null override package private protected pub public raise rescue return self static struct
  switch then this throw trait true True try type unless use using val var void when where while with yield`.split(
    /\s+/,
  ),
);
const WITH_HASH_COMMENTS = /^(py|python|rb|ruby|rake|sh|bash|zsh|shell|ya?ml|toml|ini|tf|pl|r|exs?|dockerfile)$/;
const WITH_SLASH_COMMENTS =
  /^(rs|rust|[cm]?[jt]sx?|javascript|typescript|go|java|kts?|kotlin|swift|[ch](pp)?|cc|cs|csharp|php|scala|json[c5]?|s?css)$/;

/**
 * Colours comments, strings, numbers and the commonest keywords. It is a guess, and changes no text.
 * @param {string} code
 * @param {string} language A name, or the ending of a file's name.
 */
export function coloured(code, language) {
  const hasHashes = WITH_HASH_COMMENTS.test(language);
  if (!hasHashes && !WITH_SLASH_COMMENTS.test(language)) return [code];
  const comment = hasHashes ? /(?<!\S)#.*|"""[^]*?(?:"""|$)/ : /\/\/.*|\/\*[^]*?(?:\*\/|$)/;
  // In Rust, a lone apostrophe begins a lifetime.
  const apostrophes = /^(rs|rust)$/.test(language) ? /'\\?.'/ : /(?<!\w)'(?:\\.|[^'\\\n]){0,400}'/;
  const string = `"(?:\\\\.|[^"\\\\\\n]){0,400}"|${apostrophes.source}`;
  // The group makes every second piece a token.
  const pieces = code.split(new RegExp(`(${comment.source}|${string}|\\w+)`));
  return pieces.map((piece, position) => {
    const sort = position % 2 === 1 && sortOfToken(piece);
    return sort ? make("span", sort, piece) : piece;
  });
}

/** @param {string} token */
function sortOfToken(token) {
  if (/^(#|\/|""")/.test(token)) return "comment";
  if (/^["']/.test(token)) return "string";
  if (/^\d/.test(token)) return "literal";
  return KEYWORDS.has(token) && "keyword";
}

/**
 * @param {string} code
 * @param {string} language
 */
export function codeBlock(code, language) {
  if (language === "diff") return diffBlock(code);
  // What scrolls must take the focus, or a keyboard could not scroll it.
  return make("pre", { tabindex: 0 }, make("code", "", coloured(code.trimEnd(), language)));
}

/**
 * @param {Excerpt} excerpt
 * @param {string} path
 */
export function excerptBlock(excerpt, path) {
  const numbers = excerpt.text.split("\n").map((_, line) => excerpt.first_line + line);
  const ending = path.split(/[./]/).at(-1)?.toLowerCase() ?? "";
  return make(
    "pre",
    { class: "excerpt", tabindex: 0 },
    make("span", { class: "line-numbers", "aria-hidden": "true" }, numbers.join("\n")),
    make("code", "", coloured(excerpt.text, ending), excerpt.is_cut && make("span", "comment", "\n… and more")),
  );
}

/** @param {string} diff */
export function diffBlock(diff) {
  const lines = diff.trimEnd().split("\n");
  const shown = lines.map((line, position) => {
    if (line.startsWith("+")) return make("ins", "", `${line}\n`);
    if (line.startsWith("-")) return make("del", "", `${line}\n`);
    // These numbers count from the start of the excerpt, and would mislead.
    if (line.startsWith("@@ -")) return position > 0 && make("span", "comment", "…\n");
    return make("span", line.startsWith("@@") ? "comment" : "", `${line}\n`);
  });
  return make("pre", { class: "diff", tabindex: 0 }, make("code", "", shown));
}
