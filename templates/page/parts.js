// The pieces that several screens are made of.

import { button, icon, joined, make, webLink } from "./dom.js";
import { isInForce } from "./memory.js";
import { addressWith, entryAddress } from "./route.js";
import { openingOf, withCodeSpans } from "./text.js";
import { capitalized, dayName, number } from "./words.js";

/** @import { Content } from "./dom.js" */
/** @import { Route } from "./route.js" */

export const DOUBT_NAMES = { likely: "Likely wrong", possible: "Possibly outdated" };

/**
 * @param {Content} title
 * @param {Content} [lead]
 */
export function pageHeading(title, lead) {
  return make("header", "heading", make("h1", { tabindex: -1 }, title), lead && make("p", "lead", lead));
}

/**
 * @param {string} title
 * @param {...Content} content
 */
export function section(title, ...content) {
  return make("section", "", make("h2", "", title), ...content);
}

/**
 * @param {string} title
 * @param {HTMLElement[]} items
 */
export function contents(title, items) {
  return make("nav", { class: "contents", "aria-label": title }, make("h2", "", title), make("ul", "", items));
}

/**
 * @param {Content} text
 * @param {string} tone
 */
export function badge(text, tone = "") {
  return make("span", `badge ${tone}`, text);
}

/** @param {Entry} entry */
export function typeLabel(entry) {
  return make("span", { class: "type", "data-type": entry.type }, capitalized(entry.type));
}

/**
 * Whatever is out of the ordinary.
 * @param {Entry} entry
 */
export function badges(entry) {
  const { store, status } = entry;
  return [
    entry.doubt && badge(DOUBT_NAMES[entry.doubt], entry.doubt),
    !["active", "open"].includes(status) && badge(capitalized(status), isInForce(entry) ? "good" : ""),
    entry.is_pinned && badge("Pinned"),
    entry.is_private && badge(entry.is_draft ? "Draft" : store === "brain" ? "Brain" : "Private", "private"),
  ];
}

/** @param {Entry} entry */
export function entryLink(entry) {
  return make("a", { href: entryAddress(entry.key) }, withCodeSpans(entry.title));
}

/** @param {string} day */
export function dayLabel(day) {
  return make("time", { datetime: day }, dayName(day));
}

/**
 * @param {Entry} entry
 * @param {{title?: Content, summary?: Content}} instead
 */
export function entryRow(entry, { title = withCodeSpans(entry.title), summary = openingOf(entry) } = {}) {
  const document = entry.store === "document" && entry.file?.name;
  return make(
    "li",
    isInForce(entry) ? "row" : "row retired",
    make("div", "row-title", make("a", { href: entryAddress(entry.key) }, title), badges(entry)),
    summary && make("p", "row-summary", summary),
    make("p", "facts", joined([typeLabel(entry), entry.day && dayLabel(entry.day), entry.author, document])),
  );
}

/** @param {HTMLElement[]} rows */
export function rowList(rows) {
  return make("ul", "rows", rows);
}

/** @param {Entry[]} some */
export function entryList(some) {
  return rowList(some.map((entry) => entryRow(entry)));
}

/**
 * @param {string} noun
 * @param {Content} explanation
 */
export function notFound(noun, explanation) {
  const content = make("div", "", pageHeading("Not found"), emptyState(`This page has no such ${noun}`, explanation));
  return { title: "Not found", content };
}

/** @param {Entry} milestone */
export function progressLine({ name, planned }) {
  const { done = 0, total = 0, closed = null } = planned ?? {};
  const bar = make("progress", { value: done, max: Math.max(total, 1), "aria-label": `Progress of ${name}` });
  const facts = joined([`${number(done)} of ${number(total)} done`, closed && ["closed on ", dayLabel(closed)]]);
  return make("span", "facts", bar, facts);
}

/** @param {CommitLink} commit */
export function commitLine(commit) {
  const facts = make("span", "facts", joined([commit.author, dayLabel(commit.day)]));
  return [webLink(commit.url, make("code", "", commit.id)), " ", commit.subject, " · ", facts];
}

/**
 * The page changes nothing, so each action is a command to copy.
 * @param {string} purpose
 * @param {string} words What follows `git memory`.
 */
export function command(purpose, words) {
  const line = `git memory ${words}`;
  // A line may break between its words, but not within a flag.
  const code = make(
    "code",
    "",
    line.split(/( )/).map((word) => (word === " " ? word : make("span", "", word))),
  );
  const copy = button(`Copy: ${line}`, { class: "icon-button" }, icon("copy"), async (pressed) => {
    try {
      await navigator.clipboard.writeText(line);
      pressed.replaceChildren(icon("done"));
      setTimeout(() => pressed.replaceChildren(icon("copy")), 1500);
      announce("Copied");
    } catch {
      // A browser may keep a page from the clipboard.
      getSelection()?.selectAllChildren(code);
      announce("The command is selected, ready to copy");
    }
  });
  return make("div", "command", make("span", "facts", purpose), make("div", "", code, copy));
}

/** What a screen reader says without the focus having moved. */
export const announcements = make("div", { class: "unseen", role: "status" });

/** @param {string} text */
export function announce(text) {
  announcements.textContent = text;
}

/**
 * @param {string} title
 * @param {Content} explanation
 * @param {...Content} commands
 */
export function emptyState(title, explanation, ...commands) {
  return make("div", "empty", make("h2", "", title), make("p", "", explanation), ...commands);
}

/**
 * A link that turns a filter on or off. `name` lets it keep the focus when the screen is drawn again.
 * @param {{href: string, name: string, isOn: boolean, label: Content, total: number}} choice
 */
export function choiceLink({ href, name, isOn, label, total }) {
  const attributes = { href, class: "choice", "aria-current": isOn && "true", "data-focus": name };
  return make("a", attributes, make("span", "", label), " ", make("span", "tally", number(total)));
}

/**
 * The first of a long list, and a link that shows more. The address says how many, so Back finds them again.
 * @template Item
 * @param {Item[]} items
 * @param {Route} route
 * @param {number} atFirst
 */
export function firstOf(items, route, atFirst) {
  const limit = Math.max(atFirst, Number(route.query.get("first")) || 0);
  const href = addressWith(route, { first: [String(limit * 3)] });
  const words = `${number(limit)} of ${number(items.length)} are shown. `;
  const link = make("a", { href, "data-focus": "more", "data-resume": limit }, "Show more");
  return { shown: items.slice(0, limit), more: items.length > limit && make("p", "more", words, link) };
}

/**
 * The first few, and the others folded away.
 * @template Item
 * @param {Item[]} items
 * @param {number} few
 * @param {(items: Item[]) => HTMLElement} draw
 */
export function folded(items, few, draw) {
  if (items.length <= few + 1) return [draw(items)];
  const rest = items.slice(few);
  return [draw(items.slice(0, few)), unfolding(`${number(rest.length)} more`, () => draw(rest))];
}

/**
 * Its content is made when it is first opened, since there may be thousands of rows.
 * @param {Content} summary
 * @param {() => Node} draw
 */
export function unfolding(summary, draw) {
  const details = make("details", "fold", make("summary", "", summary));
  details.addEventListener("toggle", () => details.append(draw()), { once: true });
  return details;
}
