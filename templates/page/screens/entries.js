// The list of entries, with search and filters.

import { make } from "../dom.js";
import { entries, isComparedWithCode, isInForce, site } from "../memory.js";
import { announce, choiceLink, command, DOUBT_NAMES, emptyState, entryRow, firstOf } from "../parts.js";
import { folded, pageHeading, rowList } from "../parts.js";
import { address, addressWith } from "../route.js";
import { highlighted, search, snippetOf, termsOf } from "../search.js";
import { capitalized, count, number } from "../words.js";

/** @import { Route } from "../route.js" */

/**
 * An entry passes if it has one of the chosen values, or with `needsAll` every one.
 * @typedef {{name: string, title: string, of: (entry: Entry) => string[], word: (value: string) => string,
 *   needsAll?: true}} Facet
 */

const FIRST_ROWS = 40;
const FIRST_CHOICES = 8;
const CHOICE_NAMES = new Map([
  ...Object.entries(DOUBT_NAMES),
  ["none", "None found"],
  ["unchecked", "Not checked"],
  ["project", "The team’s store"],
  ["document", "Documents"],
  ["local", "This clone only"],
  ["brain", "The brain"],
  ["draft", "The inbox"],
]);
const choiceName = (/** @type {string} */ value) => CHOICE_NAMES.get(value) ?? value;

/** @type {Facet[]} */
const FACETS = [
  { name: "type", title: "Type", of: (entry) => [entry.type], word: capitalized },
  {
    name: "doubt",
    title: "Doubt",
    of: (entry) => [entry.doubt ?? (isComparedWithCode(entry) ? "none" : "unchecked")],
    word: choiceName,
  },
  { name: "status", title: "Status", of: (entry) => [entry.status], word: capitalized },
  { name: "tag", title: "Tag", of: (entry) => entry.tags, word: String, needsAll: true },
  { name: "author", title: "Author", of: (entry) => (entry.author ? [entry.author] : []), word: String },
  { name: "store", title: "Kept in", of: (entry) => [entry.is_draft ? "draft" : entry.store], word: choiceName },
];

/** One that gives every entry the same single value would filter nothing. */
const USEFUL_FACETS = FACETS.filter((facet) => {
  const first = entries[0] ? facet.of(entries[0]) : [];
  return first.length > 1 || entries.some((entry) => facet.of(entry).join() !== first.join());
});

/** On a narrow screen the filters are folded away, and stay as the reader left them. */
let areFiltersOpen = false;

/** @param {Route} route */
export function entriesScreen(route) {
  const query = route.query.get("q") ?? "";
  const terms = termsOf(query);
  const { found, isPartial } = search(terms);
  const { passed, tallies, hiddenRetired } = sifted(found, route);
  const { shown, more } = firstOf(passed, route, FIRST_ROWS);
  /** @param {Entry} entry */
  const row = (entry) =>
    terms.length === 0
      ? entryRow(entry)
      : entryRow(entry, {
          title: highlighted(entry.title.replaceAll("`", ""), terms),
          summary: snippetOf(entry, terms),
        });

  const total = count(passed.length, "entry");
  const outcome = isPartial ? `No entry has all of these words. ${total} with some of them` : total;
  announce(outcome);
  const results = make(
    "div",
    "results",
    make("p", "outcome", make("strong", "", outcome), resultLinks(route, hiddenRetired)),
    passed.length > 0 ? rowList(shown.map(row)) : nothingFound(),
    more,
  );
  const content = make("div", "", pageHeading("Entries"), make("div", "finding", filterPanel(route, tallies), results));
  return { title: query ? `Search for ${query}` : "Entries", content };
}

/**
 * A browser runs code slowly the first time. In a large store, the first keystroke would feel that.
 * @param {Route} route
 */
export function rehearseSearch(route) {
  for (const query of ["e", "t", "ro an"]) {
    const terms = termsOf(query);
    const { passed } = sifted(search(terms).found, route);
    for (const entry of passed.slice(0, FIRST_ROWS)) entryRow(entry, { summary: snippetOf(entry, terms) });
  }
}

/**
 * The entries that pass, and for each choice how many it would give, with the other facets as they are.
 * @param {Entry[]} found
 * @param {Route} route
 */
function sifted(found, route) {
  const tallies = FACETS.map((facet) => {
    const chosen = route.query.getAll(facet.name);
    return { facet, chosen, totals: new Map(chosen.map((value) => [value, 0])) };
  });
  const status = tallies.find(({ facet }) => facet.name === "status");
  const hidesRetired = status?.chosen.length === 0 && !showsRetired(route);
  const choosing = tallies.filter(({ chosen }) => chosen.length > 0);
  const passed = [];
  let hiddenRetired = 0;
  for (const entry of found) {
    const failed = choosing.filter(({ facet, chosen }) => {
      const values = facet.of(entry);
      return !chosen[facet.needsAll ? "every" : "some"]((value) => values.includes(value));
    });
    if (hidesRetired && !isInForce(entry) && failed.push(status) === 1) hiddenRetired += 1;
    if (failed.length === 0) passed.push(entry);
    const widening = failed.length === 1 ? failed.filter(({ facet }) => !facet.needsAll) : [];
    for (const { facet, totals } of failed.length === 0 ? tallies : widening) {
      for (const value of facet.of(entry)) totals.set(value, (totals.get(value) ?? 0) + 1);
    }
  }
  return { passed, tallies, hiddenRetired };
}

/** @param {Route} route */
function showsRetired(route) {
  return (route.query.get("retired") ?? (site.starts_with_retired ? "yes" : "no")) === "yes";
}

/**
 * @param {Route} route
 * @param {number} hiddenRetired
 */
function resultLinks(route, hiddenRetired) {
  /** @type {(value: string, words: string) => HTMLElement} */
  const toggle = (value, words) =>
    make("a", { href: addressWith(route, { retired: [value] }), "data-focus": "retired" }, words);
  const isNarrowed = ["q", ...FACETS.map((facet) => facet.name)].some((name) => route.query.has(name));
  return [
    hiddenRetired > 0 && toggle("yes", `Show ${number(hiddenRetired)} retired or finished`),
    showsRetired(route) && !route.query.has("status") && toggle("no", "Hide retired and finished"),
    isNarrowed && make("a", { href: address("entries") }, "Clear"),
  ];
}

/**
 * @param {Route} route
 * @param {ReturnType<typeof sifted>["tallies"]} tallies
 */
function filterPanel(route, tallies) {
  const groups = tallies.map(({ facet, chosen, totals }) => {
    const isChosen = (/** @type {string} */ value) => chosen.includes(value);
    const byTotal = [...totals].sort(([a, first], [b, second]) => second - first || (a < b ? -1 : 1));
    // What is chosen is never folded away.
    const first = byTotal.filter(([value], position) => position < FIRST_CHOICES || isChosen(value));
    const others = byTotal.slice(FIRST_CHOICES).filter(([value]) => !isChosen(value));
    /** @param {[string, number]} choice */
    const item = ([value, total]) => {
      const values = isChosen(value) ? chosen.filter((other) => other !== value) : [...chosen, value];
      const href = addressWith(route, { [facet.name]: values, first: [] });
      const choice = { href, name: `${facet.name} ${value}`, isOn: isChosen(value), label: facet.word(value), total };
      return make("li", "", choiceLink(choice));
    };
    const list = folded([...first, ...others], first.length, (some) => make("ul", "", some.map(item)));
    const isOffered = chosen.length > 0 || (totals.size > 0 && USEFUL_FACETS.includes(facet));
    return isOffered && make("div", { role: "group", "aria-label": facet.title }, make("h2", "", facet.title), list);
  });
  const active = tallies.flatMap(({ chosen }) => chosen).length;
  const summary = make("summary", "", active > 0 ? `Filters (${active})` : "Filters");
  const isNarrow = matchMedia("(width < 68rem)").matches;
  const panel = make(
    "details",
    { class: "filters", open: areFiltersOpen || !isNarrow },
    summary,
    make("div", "", groups),
  );
  summary.addEventListener("click", () => (areFiltersOpen = !panel.open));
  return panel;
}

function nothingFound() {
  if (entries.length > 0) {
    const deeper = command("Search commit messages too", 'recall "your question"');
    return emptyState("Nothing matches", "Try fewer words, or take a filter off.", deeper);
  }
  const first = command("Write down a first decision", 'remember "What you chose" -t decision -m "Why"');
  return emptyState("There are no entries yet", "An entry says something that the code does not show.", first);
}
