// The tree of an entry's text, as elements or as plain words.

import { codeBlock } from "./code.js";
import { button, make, webLink } from "./dom.js";
import { entryAt, site } from "./memory.js";
import { entryAddress } from "./route.js";

/** The tags that need nothing but their content. Any that is unknown becomes a span. */
const PLAIN_TAGS = /** @type {const} */ ([
  ...["b", "br", "code", "caption", "dd", "del", "div", "dl", "dt", "em", "h2", "h3", "h4", "h5", "h6", "hr", "i"],
  ...["ins", "kbd", "li", "mark", "p", "s", "small", "strong", "sub", "summary", "sup", "tbody", "tfoot", "thead"],
  ...["tr", "u", "ul"],
]);
const INLINE_TAGS = new Set(["a", "b", "code", "del", "em", "i", "kbd", "mark", "s", "span", "strong", "sub", "sup"]);

/**
 * @param {TextNode[]} nodes
 * @param {Entry} entry The one whose text it is.
 * @returns {(string | HTMLElement)[]}
 */
export function rendered(nodes, entry) {
  return nodes.map((node) => {
    if (typeof node === "string") return node;
    const element = elementFor(node, entry);
    // Not an `id`, by which a text could shadow one of the page's own.
    if (node.id) element.dataset.place = node.id.toLowerCase();
    return element;
  });
}

/**
 * @param {TextElement} node
 * @param {Entry} entry
 * @returns {HTMLElement}
 */
function elementFor(node, entry) {
  const { tag, detail, children = [] } = node;
  if (tag === "pre") return codeBlock(children.map(wordsOf).join(""), detail?.toLowerCase() ?? "");
  if (tag === "img") return pictureFor(node);
  const content = rendered(children, entry);
  switch (tag) {
    case "a":
      return linkFor(node, entry, content);
    case "table":
      return make("div", { class: "scrolls", tabindex: 0 }, make("table", "", content));
    case "td":
    case "th":
      return make(tag, { class: detail, colspan: node.span?.[0], rowspan: node.span?.[1] }, content);
    case "ol":
      return make("ol", { start: detail }, content);
    case "details":
      return make("details", { open: detail === "open" }, content);
    case "blockquote":
      return make("blockquote", "", detail && make("strong", "", detail), content);
    case "checkbox":
      return make("span", { role: "img", "aria-label": detail ? "Done" : "Not done" }, detail ? "☑ " : "☐ ");
    case "footnote":
      return make("div", "footnote", make("span", "", `[${detail}]`), make("div", "", content));
    default:
      return make(PLAIN_TAGS.find((plain) => plain === tag) ?? "span", "", content);
  }
}

/**
 * @param {TextElement} node
 * @param {Entry} entry
 * @param {(string | HTMLElement)[]} content
 */
function linkFor(node, entry, content) {
  if (node.url) return webLink(node.url, content.length > 0 ? content : node.url);
  if (node.entry === undefined) return make("span", { class: node.missing && "no-link", title: node.missing }, content);
  const target = entryAt(node.entry) ?? entry;
  return make("a", { href: entryAddress(target.key, node.at) }, content.length > 0 ? content : target.title);
}

/** @param {TextElement} node */
function pictureFor(node) {
  const words = wordsOf(node).trim();
  const source = site.pictures[node.picture ?? -1];
  /** @param {import("./dom.js").Content} why */
  const absent = (why) =>
    make("span", "no-picture", words ? `The picture “${words}”` : "A picture", " is not shown", why && ": ", why);
  if (!source) return absent(node.url ? webLink(node.url, "it is on another site") : node.missing);
  const picture = make("img", { src: source, alt: words, width: /^\d+$/.test(node.detail ?? "") && node.detail });
  picture.addEventListener("error", () => picture.replaceWith(absent("this browser cannot read its file")));
  picture.addEventListener("load", () => offerFullSize(picture));
  return picture;
}

/**
 * A diagram that had to shrink can be pressed, and is then shown whole in a frame that scrolls.
 * @param {HTMLImageElement} picture
 */
function offerFullSize(picture) {
  if (picture.naturalWidth <= picture.clientWidth || picture.closest("a") || picture.hasAttribute("width")) return;
  const frame = button(`Full size: ${picture.alt}`, { class: "enlarges", "aria-pressed": "false" }, [], (pressed) => {
    pressed.ariaPressed = String(pressed.ariaPressed === "false");
  });
  const scroller = make("span", "scrolls", frame);
  picture.replaceWith(scroller);
  frame.append(picture);
}

/**
 * @param {TextNode} node
 * @returns {string}
 */
export function wordsOf(node) {
  if (typeof node === "string") return node;
  if (!node.children) return node.tag === "br" ? "\n" : (entryAt(node.entry)?.title ?? "");
  let words = "";
  for (const child of node.children) words = (isList(child) ? ended(words) : words) + wordsOf(child);
  if (INLINE_TAGS.has(node.tag)) return words;
  return ` ${["p", "li", "tr"].includes(node.tag) ? ended(words.trim()) : words.trim()}`;
}

/**
 * Blocks are shown in one line, where two that lack a full stop would read as one sentence.
 * @param {string} words
 */
function ended(words) {
  return /^[.:;,!?·]?$/.test(words.trimEnd().slice(-1)) ? words : `${words} ·`;
}

/** @param {TextNode} node */
function isList(node) {
  return typeof node !== "string" && (node.tag === "ul" || node.tag === "ol");
}

/** @param {TextNode} node */
export function isHeading(node) {
  return typeof node !== "string" && /^h\d$/.test(node.tag);
}

/**
 * The first words that say something. A decision record is told by its decision, and not by its status.
 * @param {Entry} entry
 */
export function openingOf(entry) {
  const blocks = entry.text.filter((node) => typeof node !== "string");
  const start = ["decision", "decision-outcome", "context"]
    .map((id) => blocks.findIndex((node) => node.id === id))
    .find((position) => position >= 0);
  const prose = blocks.slice(start).filter((node) => ["p", "ul", "ol", "blockquote"].includes(node.tag));
  const isPicture = (/** @type {TextNode} */ node) => typeof node !== "string" && node.tag === "img";
  return prose
    .filter((node) => !node.children?.every(isPicture))
    .slice(0, 3)
    .map(wordsOf)
    .join("")
    .replace(/ ·$/, "")
    .trim()
    .slice(0, 400);
}

/**
 * One line that someone typed, in which backticks enclose code.
 * @param {string} line
 */
export function withCodeSpans(line) {
  return line.split(/`([^`]+)`/).map((piece, position) => (position % 2 === 1 ? make("code", "", piece) : piece));
}
