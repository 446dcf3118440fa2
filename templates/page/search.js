// Search as you type. Every entry is read at each keystroke, which needs no index and finds parts of words.

import { make } from "./dom.js";
import { entries } from "./memory.js";
import { isHeading, wordsOf } from "./text.js";

/** @typedef {{entry: Entry, title: string, labels: string, text: string}} Searchable */

const STOP_WORDS = new Set(
  "a an and are did do does for how i in is it of on or our the to use was we what when where which who why".split(" "),
);
const MAX_TERMS = 12;
const MAX_QUERY_LENGTH = 500;
const SNIPPET_LENGTH = 260;

/** @type {Searchable[]} */
const searchables = entries.map((entry) => {
  const places = entry.anchors.map((anchor) => anchor.at);
  const document = entry.store === "document" ? entry.file?.name : "";
  const labels = [entry.key, entry.name, entry.type, entry.author, document, ...entry.tags, ...places];
  const title = plainly(`${entry.title}\n${recordName(entry)}`);
  return { entry, title, labels: plainly(labels.join("\n")), text: plainly(wholeText(entry)) };
});

/**
 * A decision record is called `ADR-9`, whether its title or only its file has the number.
 * @param {Entry} entry
 */
function recordName({ type, title, store, file }) {
  const inFile = store === "document" && /\/\D*(\d{1,4})[-_]\D[^/]*$/.exec(file?.name ?? "");
  const numbered = type === "decision" && (/^(?:ADR\W*)?(\d{1,4})[.: ]/i.exec(title) ?? inFile);
  return numbered ? `adr-${Number(numbered[1])}` : "";
}

/** @param {Entry} entry */
function wholeText(entry) {
  /** @param {TextNode} node */
  const words = (node) => (isHeading(node) ? `${wordsOf(node).trim()}:` : wordsOf(node).trim());
  return [...entry.text, ...(entry.rejected ?? [])].map(words).join(" ").replaceAll("\n", " ");
}

/**
 * In lower case, and without accents.
 * @param {string} text
 */
function plainly(text) {
  const lower = text.toLowerCase();
  return /[^\n -~]/.test(lower)
    ? lower
        .normalize("NFD")
        .replace(/[\u0300-\u036f]/g, "")
        .normalize()
    : lower;
}

/**
 * What an entry must hold: each "quoted phrase", and each word without its ending.
 * @param {string} query
 */
export function termsOf(query) {
  const phrases = [];
  const words = [];
  const typed = plainly(query.slice(0, MAX_QUERY_LENGTH)).replace(/\badr[-_ ]?0*(?=\d)/g, "adr-");
  for (const [, phrase, word] of typed.matchAll(/["“]([^"”]*)["”]?|([^\s"“]+)/g)) {
    if (phrase?.trim()) phrases.push(phrase.trim());
    else if (word) words.push(word.replaceAll("`", "").replace(/(?<=\w)[?!.,]$/, ""));
  }
  const telling = words.filter((word) => word && !STOP_WORDS.has(word));
  const stems = telling.map((word) => word.replace(/(?<=^[a-z]{4,}?)(ies|ied|ing|es|ed|y|s|e)$/, ""));
  const terms = [...phrases, ...stems];
  return [...new Set(terms.length > 0 ? terms : words.filter(Boolean))].slice(0, MAX_TERMS);
}

/**
 * The best first. If no entry has every term, those that have the most are given.
 * @param {string[]} terms
 */
export function search(terms) {
  if (terms.length === 0) return { found: entries, isPartial: false };
  /** @type {{entry: Entry, score: number}[]} */
  let best = [];
  let mostHeld = 1;
  for (const searchable of searchables) {
    let [held, score] = [0, 0];
    for (const [position, term] of terms.entries()) {
      if (held + terms.length - position < mostHeld) break;
      const worth = worthOf(term, searchable);
      held += Math.sign(worth);
      score += worth;
    }
    if (held > mostHeld) [mostHeld, best] = [held, []];
    if (held === mostHeld) best.push({ entry: searchable.entry, score: score * weightOf(searchable.entry) });
  }
  const found = best.sort((a, b) => b.score - a.score).map(({ entry }) => entry);
  return { found, isPartial: found.length > 0 && mostHeld < terms.length };
}

/**
 * A handoff repeats the titles of other entries, and should not come before them.
 * @param {Entry} entry
 */
function weightOf(entry) {
  return entry.handoff ? 0.5 : 1;
}

/**
 * @param {string} term
 * @param {Searchable} searchable
 */
function worthOf(term, { title, labels, text }) {
  return 8 * presence(term, title) + 3 * presence(term, labels) + presence(term, text);
}

/**
 * A term counts for more where it begins a word, and does not end within a number.
 * @param {string} term
 * @param {string} text
 */
function presence(term, text) {
  const at = text.indexOf(term);
  if (at < 0) return 0;
  const isPartOfANumber = /^\d\d$/.test(text.slice(at + term.length - 1, at + term.length + 1));
  return isPartOfANumber || /\w/.test(text.charAt(at - 1)) ? 0.1 : 1;
}

/**
 * @param {string} text
 * @param {string[]} terms
 */
export function highlighted(text, terms) {
  const plain = plainly(text);
  // Where folding changes the length, a position in one text means nothing in the other.
  if (plain.length !== text.length) return [text];
  const escaped = terms.map((term) => term.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"));
  let end = 0;
  // A term has lost its ending, so the mark goes on to the end of the word.
  return plain.split(new RegExp(`((?:${escaped.join("|")})[a-z]*)`)).map((piece, position) => {
    const written = text.slice(end, (end += piece.length));
    return position % 2 === 1 ? make("mark", "", written) : written;
  });
}

/**
 * The part of an entry's text around the first term that it holds, if it holds one.
 * @param {Entry} entry
 * @param {string[]} terms
 */
export function snippetOf(entry, terms) {
  const text = wholeText(entry);
  const plain = plainly(text);
  const first = terms.map((term) => plain.indexOf(term)).find((at) => at >= 0);
  if (first === undefined) return undefined;
  const start = first < 60 ? 0 : Math.min(first, text.indexOf(" ", first - 50) + 1 || first);
  return [start > 0 && "… ", ...highlighted(text.slice(start, start + SNIPPET_LENGTH), terms)];
}
