// One entry: its text, its code, why it is in doubt, and the entries around it.

import { diffBlock, excerptBlock } from "../code.js";
import { joined, make, webLink } from "../dom.js";
import {
  backlinks,
  entryAt,
  groupBy,
  isInForce,
  isRecord,
  predecessors,
  sectionsOf,
  site,
  successors,
} from "../memory.js";
import { badge, badges, command, commitLine, contents, dayLabel, DOUBT_NAMES, notFound, entryLink } from "../parts.js";
import { entryRow, folded, pageHeading, rowList, section, typeLabel } from "../parts.js";
import { address, entryAddress } from "../route.js";
import { rendered, withCodeSpans, wordsOf } from "../text.js";
import { capitalized } from "../words.js";

/** @import { Content } from "../dom.js" */
/** @import { Route } from "../route.js" */

const STATES = {
  fresh: { words: "Unchanged", tone: "good" },
  moved: { words: "Moved", tone: "" },
  changed: { words: "Changed", tone: "possible" },
  gone: { words: "Gone", tone: "likely" },
  unknown: { words: "Cannot tell", tone: "" },
};
const STANDINGS = {
  merged: "",
  branch: "Committed, but not yet merged or pushed",
  uncommitted: "Not committed",
  unknown: "Cannot tell",
};
/** What a link is called from its two ends. */
const RELATIONS = new Map([
  ["supersedes", ["Replaces", "Replaced by"]],
  ["previous", ["Follows", "Followed by"]],
  ["related", ["Related", "Related"]],
  ["after", ["Comes after", "Comes before"]],
  ["milestone", ["Milestone", "In this milestone"]],
  ["task", ["Task", "Came of this task"]],
  ["mention", ["Mentions", "Mentioned by"]],
]);

/** @param {Route} route */
export function entryScreen(route) {
  const entry = entryAt(route.key.toLowerCase());
  if (!entry) {
    const list = make("a", { href: address("entries") }, "See the entries that it has.");
    const why = ["It may be private, newer than this page, or left out by a filter. ", list];
    return notFound("entry", why);
  }
  const article = make(
    "article",
    "",
    entryHeading(entry),
    retirement(entry),
    doubtPanel(entry),
    entry.cautions?.map((caution) => make("p", "notice", withCodeSpans(caution))),
    make("div", "prose", rendered(entry.text, entry)),
    entry.rejected &&
      section(
        "Rejected options",
        make("div", { class: "prose rejected", "data-place": "rejected" }, rendered(entry.rejected, entry)),
      ),
    entry.rules && section("Rules", make("ul", "plain", entry.rules.map(ruleLine))),
    entry.anchors.length > 0 && section("The code that it is about", entry.anchors.map(anchorPanel)),
    chainSection(entry),
    linkSection(entry),
    neighbours(entry),
  );
  const aside = make("div", "aside", outline(entry), documentOutline(entry), entryFacts(entry), entryCommands(entry));
  return { title: entry.title, content: make("div", "reading", article, aside) };
}

/** @param {Entry} entry */
function entryHeading(entry) {
  const heading = pageHeading(withCodeSpans(entry.title));
  const path = entry.store === "document" && entry.file?.name;
  const whole =
    path && entry.line !== undefined && make("a", { href: address("guide", { path }) }, `The rest of ${path}`);
  const facts = joined([typeLabel(entry), entry.day && dayLabel(entry.day), entry.author, whole || path]);
  heading.append(make("p", "facts", facts, badges(entry)));
  return heading;
}

/** @param {Entry} entry */
function retirement(entry) {
  if (isInForce(entry)) return false;
  const newer = successors(entry);
  const what = entry.planned ? `This is ${entry.status}` : `This no longer holds: it was ${entry.status}`;
  return make(
    "p",
    "notice",
    make("strong", "", `${what}. `),
    entry.reason && [withCodeSpans(entry.reason), " "],
    newer.length > 0 && ["Read ", joined(newer.map(entryLink), " and "), " instead."],
  );
}

/** @param {Entry} entry */
function doubtPanel(entry) {
  if (!entry.doubt) return false;
  const advice = entry.doubt === "likely" ? ", so do not rely on it" : ", so check it against the code";
  const changed = entry.anchors.filter(({ state }) => state === "changed" || state === "gone");
  return make(
    "section",
    `doubt ${entry.doubt}`,
    make("h2", "", DOUBT_NAMES[entry.doubt], advice),
    entry.evidence?.map((reason) => make("p", "", rendered(reason, entry))),
    changed.map(({ at, change }) => make("div", "", changed.length > 1 && make("code", "", at), changeStory(change))),
  );
}

/** @param {Anchor["change"]} change */
function changeStory(change) {
  if (!change) return [];
  const lines = [change.is_uncommitted && "A change that is not committed", ...change.commits.map(commitLine)];
  const items = lines.map((line) => line && make("li", "", line));
  return [change.diff && diffBlock(change.diff), make("ul", "plain commits", items)];
}

/** @param {{kind: string, pattern: string}} rule */
function ruleLine({ kind, pattern }) {
  const words = kind === "forbid" ? "No new line may match " : "The code must match ";
  return make("li", "", words, make("code", "", pattern));
}

/**
 * @param {Anchor} anchor
 * @param {number} position
 */
function anchorPanel(anchor, position) {
  const state = anchor.state && STATES[anchor.state];
  const excerpts = anchor.excerpts.flatMap((index) => site.excerpts[index] ?? []);
  const blocks = excerpts.map((excerpt) => excerptBlock(excerpt, anchor.path));
  const isOpening = excerpts.some((excerpt) => excerpt.is_opening);
  const summary = make("summary", "", isOpening ? "The beginning of the file" : "The code as it is now");
  // Of a whole file it is only known that it is there.
  const words = anchor.state === "fresh" && anchor.at.replace(/\/$/, "") === anchor.path ? "Present" : state?.words;
  return make(
    "div",
    "anchor",
    make(
      "div",
      "anchor-head",
      webLink(anchor.url, make("code", "", anchor.now ?? anchor.at)),
      state && badge(words, state.tone),
      make("a", { class: "facts", href: address("map", { path: anchor.path }) }, "On the map"),
    ),
    anchor.now && anchor.state !== "fresh" && make("p", "facts", "It was at ", make("code", "", anchor.at), "."),
    anchor.note && make("p", "facts", `${capitalized(anchor.note)}.`),
    blocks.length > 0 && make("details", { open: !isOpening && position < 3 }, summary, blocks),
  );
}

/**
 * All that can be reached from an entry, the nearest first. A circle of links ends where it began.
 * @param {Entry} entry
 * @param {(entry: Entry) => Entry[]} next
 */
function reachable(entry, next) {
  const found = new Set([entry]);
  for (const known of found) {
    for (const other of next(known)) found.add(other);
  }
  return [...found].slice(1);
}

/** @param {Entry} entry */
function chainSection(entry) {
  const earlier = reachable(entry, predecessors).reverse();
  const later = entry.handoff ? [] : reachable(entry, successors).filter((other) => !earlier.includes(other));
  if (earlier.length + later.length === 0) return false;
  const steps = [...earlier, entry, ...later].map((step) => {
    const row = entryRow(step, step.reason ? { summary: `Retired: ${step.reason}` } : {});
    row.ariaCurrent = step === entry ? "true" : null;
    return row;
  });
  return section(earlier.length > 0 ? "How it came to this" : "What came of it", make("ol", "rows chain", steps));
}

/** @param {Entry} entry */
function linkSection(entry) {
  /** @param {Entry} other */
  const line = (other) => make("li", "", entryLink(other), " ", make("span", "facts", typeLabel(other)), badges(other));
  // The text shows what it mentions.
  const stated = entry.links.filter(({ relation, key }) => relation !== "mention" || !key);
  const outgoing = stated.map(({ relation, key, written }) => {
    const other = entryAt(key);
    const absent = () => make("li", "quiet", make("code", "", written), " is not on this page");
    return { title: RELATIONS.get(relation)?.[0], other, draw: other ? () => line(other) : absent };
  });
  const incoming = backlinks(entry).map(({ relation, from }) => {
    return { title: RELATIONS.get(relation)?.[1], other: from, draw: () => line(from) };
  });
  const groups = [...groupBy([...outgoing, ...incoming], (link) => link.title)].map(([title, links]) => {
    // Two entries may each name the other as related.
    const distinct = [...new Map(links.map((link) => [link.other ?? link, link])).values()];
    const list = folded(distinct, 10, (some) =>
      make(
        "ul",
        "plain",
        some.map(({ draw }) => draw()),
      ),
    );
    return [make("dt", "", title), make("dd", "", list)];
  });
  return groups.length > 0 && section("Links", make("dl", "links", groups));
}

/**
 * What comes before and after it: the sections of its document, or the records in its folder.
 * @param {Entry} entry
 */
function neighbours(entry) {
  if (entry.store !== "document") return false;
  const folderOf = (/** @type {Entry} */ { file }) => file?.name.replace(/[^/]*$/, "");
  const records = site.entries
    .filter((other) => isRecord(other) && folderOf(other) === folderOf(entry))
    .sort((a, b) => (a.file?.name ?? "").localeCompare(b.file?.name ?? "", "en", { numeric: true }));
  const all = entry.line === undefined ? records : sectionsOf(entry.file?.name ?? "");
  const position = all.indexOf(entry);
  const rows = [all[position - 1], all[position + 1]].flatMap((other, side) => {
    const label = make("p", "facts", side === 0 ? "Previous" : "Next");
    return other ? [make("li", "row", label, make("div", "row-title", entryLink(other)))] : [];
  });
  return rows.length > 0 && make("nav", { class: "neighbours", "aria-label": "Previous and next" }, rowList(rows));
}

/** @param {Entry} entry */
function outline(entry) {
  const headings = entry.text.filter((node) => typeof node !== "string").filter(({ tag }) => /^h[23]$/.test(tag));
  const items = headings.map((node) =>
    make(
      "li",
      node.tag === "h3" ? "nested" : "",
      make("a", { href: entryAddress(entry.key, node.id) }, wordsOf(node).trim()),
    ),
  );
  return items.length >= 3 && contents("On this page", items);
}

/** @param {Entry} entry */
function documentOutline(entry) {
  const sections = entry.line === undefined ? [] : sectionsOf(entry.file?.name ?? "");
  const items = sections.map((other) => make("li", { "aria-current": other === entry && "true" }, entryLink(other)));
  return items.length > 1 && contents("In this document", items);
}

/** @param {Entry} entry */
function entryFacts(entry) {
  const { file, planned, confirmation: confirmed } = entry;
  const claim = planned?.elsewhere;
  const tags = entry.tags.map((tag) => make("a", { class: "badge", href: address("entries", { tag }) }, tag));
  /** @type {[string, Content][]} */
  const facts = [
    [entry.name === entry.key ? "Id" : "Label", make("code", "", entry.name)],
    ["File", file && webLink(file.url, file.name, entry.line !== undefined && `:${entry.line}`)],
    ["In git", file && STANDINGS[entry.standing]],
    ["Tags", tags.length > 0 && tags],
    ["Owner", planned?.owner],
    ["Elsewhere", claim && `${capitalized(claim.status)}: ${claim.by}, on ${claim.branch ?? "no branch"}`],
    ["Progress", planned && planned.total > 0 && `${planned.done} of ${planned.total} done`],
    ["Ended", planned?.closed && dayLabel(planned.closed)],
    [
      "Confirmed",
      confirmed && [dayLabel(confirmed.date), ` by ${confirmed.by}`, confirmed.why && `: ${confirmed.why}`],
    ],
  ];
  const rows = facts.map(([name, value]) => (value ? [make("dt", "", name), make("dd", "", value)] : []));
  return section("Details", make("dl", "details", rows));
}

/** @param {Entry} entry */
function entryCommands(entry) {
  const commands = actionsFor(entry).map(([purpose, words]) => command(purpose, words));
  return make("section", "commands", make("h2", "", "In a terminal"), commands);
}

/**
 * An entry is named by its id, since a label can pass to another.
 * @param {Entry} entry
 * @returns {[string, string][]}
 */
function actionsFor(entry) {
  const [id] = entry.key.split(".");
  /** @type {[string, string]} */
  const edit = ["Change it", `edit ${id}`];
  if (entry.is_draft) {
    return [
      ["Make an entry of it", `inbox --accept ${id}`],
      ["Set it aside", `inbox --dismiss ${id}`],
    ];
  }
  if (entry.store === "document") {
    /** @type {[string, string]} */
    const overrule = ["Overrule it", `remember "What holds now" -t ${entry.type} --supersedes ${id}`];
    return [["Read it", `show ${id}`], ...(isInForce(entry) ? [overrule] : [])];
  }
  if (entry.type === "task" || entry.type === "milestone") {
    if (!isInForce(entry)) return [["Open it again", `${entry.type} reopen ${id}`], edit];
    if (entry.type === "milestone")
      return [["Add a task", `task add ${id} "What to do"`], ["Close it", `milestone close ${id}`], edit];
    if (entry.planned?.elsewhere) return [["Read it", `show ${id}`], edit];
    if (entry.status === "doing") return [["Finish it", `task done ${id}`], edit];
    return [["Take it", `task start ${id}`], ["Finish it", `task done ${id}`], edit];
  }
  if (!isInForce(entry))
    return [
      ["Read it", `show ${id}`],
      ["Bring it back", `restore ${id}`],
    ];
  if (entry.handoff)
    return [
      ["Read it", `show ${id}`],
      ["Write the next one", 'handoff --next "The next step"'],
    ];
  /** @type {[string, string]} */
  const confirm = ["Say that it still holds", `confirm ${id} -m "Why"`];
  return [
    ...(entry.doubt ? [confirm] : []),
    edit,
    ["Replace it", `remember "What holds now" -t ${entry.type} --supersedes ${id}`],
    ["Retire it", `forget ${id} --reason "Why"`],
  ];
}
