// What the project is, who is working on what, what is asked, and what is in doubt.

import { joined, make } from "../dom.js";
import { entries, entriesAt, entryAt, groupBy, inDoubt, isInForce, isRecord, progressOf, site } from "../memory.js";
import { command, dayLabel, emptyState, entryLink, entryList, entryRow, folded, pageHeading } from "../parts.js";
import { progressLine, rowList, section } from "../parts.js";
import { address } from "../route.js";
import { rendered, withCodeSpans } from "../text.js";
import { capitalized, count, dayName, number, plural } from "../words.js";

/** @import { Content } from "../dom.js" */

const FEW = 5;

export function overviewScreen() {
  const current = entries.filter((entry) => isInForce(entry) && !entry.is_draft);
  const isBare = entries.length === 0;
  const left = [startSection(current), decisionSection(current), lessonSection(current), documentSection(current)];
  const right = [milestoneSection(), workSection(current), questionSection()];
  // A doubt is the first thing to know, and its absence the last.
  right.splice(inDoubt(current).length > 0 ? 0 : right.length, 0, doubtSection(current));
  const content = make(
    "div",
    "",
    pageHeading(site.name, site.description && withCodeSpans(site.description)),
    pageNotices(),
    isBare ? firstSteps() : totals(current),
    !isBare && make("div", "columns", make("div", "", left), make("div", "now", right)),
  );
  return { title: "Overview", content };
}

/** Each way in which the page is less, or more, than the memory that the team shares today. */
function pageNotices() {
  const secluded = entries.filter((entry) => entry.is_private).length;
  const notices = [
    secluded > 0 && `This page holds ${count(secluded, "private entry")}, so think before you pass it on.`,
    site.is_past && site.commit && `This is the memory as of commit ${site.commit.id}, ${dayName(site.commit.day)}.`,
    site.is_filtered && "This page holds only the entries that were chosen for it.",
    site.withheld > 0 && `Left out as private, since git encrypts or ignores them: ${count(site.withheld, "entry")}.`,
    site.warnings > 0 &&
      `The command that wrote this page gave ${count(site.warnings, "warning")}, so something may be missing.`,
  ];
  return notices.map((notice) => notice && make("p", "notice", notice));
}

function firstSteps() {
  if (site.withheld > 0) return command("Write a page with private entries too", "browse --local");
  if (site.is_filtered) {
    return emptyState(
      "No entry passed the filters",
      "Write the page again without them.",
      command("Everything", "browse"),
    );
  }
  return emptyState(
    "Nothing is written down yet",
    "This page shows a project’s decisions, lessons, plan and handoffs. They are Markdown files in the repository. " +
      "Begin with one of these commands, and then write the page again.",
    command("Create the store, and see what the project has already", "init"),
    command("Write down a first decision", 'remember "What you chose" -t decision -m "Why"'),
    command("Find what is worth keeping in history and in agents’ transcripts", "learn"),
    command("Write this page again", "browse"),
  );
}

/** @param {Entry[]} current */
function totals(current) {
  const byType = [...groupBy(current, (entry) => entry.type)].sort((a, b) => b[1].length - a[1].length);
  /** @type {(total: number, noun: string, href: string, type?: string) => HTMLElement | false} */
  const tile = (total, noun, href, type = "") => {
    const words = total === 1 || noun === "context" ? noun : plural(noun);
    const link = make("a", { href }, make("strong", "", number(total)), " ", words);
    return total > 0 && make("li", { "data-type": type }, link);
  };
  return make(
    "ul",
    "totals",
    byType.map(([type, { length }]) => tile(length, type, address("entries", { type }), type)),
    tile(site.releases.length, "release", address("timeline", { only: "release" })),
    tile(site.map?.[0]?.files ?? 0, "file", address("map")),
  );
}

/**
 * The first few, and a link to the list of all.
 * @param {string} title
 * @param {Entry[]} some
 * @param {string} href
 * @param {(entry: Entry) => HTMLElement} draw
 */
function sample(title, some, href, draw = (entry) => entryRow(entry)) {
  const all = some.length > FEW && make("p", "more", make("a", { href }, "See them all"));
  return some.length > 0 && section(title, rowList(some.slice(0, FEW).map(draw)), all);
}

/** @param {Entry[]} current */
function startSection(current) {
  const pinned = current.filter((entry) => entry.is_pinned);
  return pinned.length > 0 && section("Start here", folded(pinned, FEW, entryList));
}

/** @param {Entry[]} current */
function decisionSection(current) {
  const decisions = current.filter((entry) => entry.type === "decision" && !entry.is_pinned);
  return sample("Latest decisions", decisions, address("entries", { type: "decision" }));
}

/** @param {Entry[]} current */
function lessonSection(current) {
  const lessons = current.filter((entry) => entry.type === "lesson" && !entry.is_pinned);
  return sample("Latest lessons", lessons, address("entries", { type: "lesson" }));
}

/** @param {Entry[]} current */
function documentSection(current) {
  const sections = current
    .filter((entry) => entry.line !== undefined)
    .toSorted((a, b) => (a.line ?? 0) - (b.line ?? 0));
  const files = [...groupBy(sections, (entry) => entry.file?.name ?? "")].sort(([a], [b]) => a.localeCompare(b));
  /** @param {typeof files} some */
  const draw = (some) =>
    rowList(
      some.map(([path, parts]) => {
        const link = make("a", { href: address("guide", { path }) }, path);
        const title = make("div", "row-title", link, make("span", "facts", count(parts.length, "section")));
        return make(
          "li",
          "row",
          title,
          make("p", "row-summary", withCodeSpans(parts.map((part) => part.title).join(" · "))),
        );
      }),
    );
  return files.length > 0 && section("Guides in the repository", folded(files, FEW, draw));
}

/**
 * @param {Content} title
 * @param {...Content} lines
 */
function note(title, ...lines) {
  const below = lines.map((line) => line && make("p", "row-note", line));
  return make("li", "row", make("div", "row-title", title), below);
}

function milestoneSection() {
  const open = entriesAt(site.plan).filter((entry) => entry.type === "milestone" && isInForce(entry));
  const rows = open.slice(0, 2).map((milestone) => note(entryLink(milestone), progressLine(milestone)));
  const board = make("p", "more", make("a", { href: address("plan") }, "See the plan"));
  return rows.length > 0 && section("Working towards", rowList(rows), board);
}

/** @param {Entry[]} current */
function workSection(current) {
  const { listed, more, unknown } = site.branches;
  const isUnderWay = (/** @type {Entry} */ task) => task.status === "doing" && !task.planned?.elsewhere;
  const rows = [
    ...entriesAt(site.plan).filter(isUnderWay).map(taskNote),
    ...listed.map(branchNote),
    ...current
      .flatMap((entry) => (entry.handoff ? [entry] : []))
      .slice(0, FEW)
      .map(handoffNote),
  ];
  const nobody = site.is_filtered
    ? "No work is among the chosen entries."
    : "No task is under way, no handoff is open, and no branch has recent work.";
  return section(
    "Who is working on what",
    rows.length > 0 ? folded(rows, FEW, rowList) : make("p", "quiet", nobody),
    more > 0 && make("p", "quiet", `Older work lies on ${count(more, "branch")}.`),
    unknown > 0 && make("p", "quiet", `${count(unknown, "branch")} could not be read, for lack of history.`),
    rows.length === 0 && command("Say where your work stands", 'handoff --next "The next step"'),
  );
}

/** @param {Entry} task */
function taskNote(task) {
  return note(make("strong", "", progressOf(task).owner ?? "Someone"), [`Is doing ${task.name}: `, entryLink(task)]);
}

/** @param {Branch} branch */
function branchNote(branch) {
  const tasks = branch.tasks.map(({ key, title, status }) => {
    const task = entryAt(key);
    return [`${capitalized(status)}: `, task ? entryLink(task) : title];
  });
  return note(
    [make("strong", "", branch.author), make("code", "", branch.name)],
    ...tasks,
    branch.next_step ? ["Next: ", withCodeSpans(branch.next_step)] : branch.subject,
    make("span", "facts", joined([count(branch.commits, "commit"), branch.updated && dayLabel(branch.updated)])),
  );
}

/** @param {Entry} handoff */
function handoffNote(handoff) {
  const next = handoff.handoff?.next_steps[0];
  return note(
    [make("strong", "", handoff.author ?? "Someone"), entryLink(handoff)],
    next && ["Next: ", withCodeSpans(next)],
    handoff.day && make("span", "facts", "Handed off on ", dayLabel(handoff.day)),
  );
}

function questionSection() {
  const rows = site.questions.map((question) => {
    const handoff = entryAt(question.handoff);
    const where = handoff ? [" in ", entryLink(handoff)] : [" on ", make("code", "", question.branch)];
    const row = note(make("span", "", withCodeSpans(question.text)), make("span", "facts", question.by, where));
    row.append(command("Answer it", `handoff --answered "${question.name}: your answer"`));
    return row;
  });
  const none = make("p", "quiet", "No handoff on this page asks anything.");
  return section("Open questions", rows.length > 0 ? folded(rows, 3, rowList) : none);
}

/** @param {Entry[]} current */
function doubtSection(current) {
  const all = address("entries", new URLSearchParams("doubt=likely&doubt=possible"));
  const draw = (/** @type {Entry} */ entry) => entryRow(entry, { summary: rendered(entry.evidence?.[0] ?? [], entry) });
  const unchecked = current.filter((entry) => entry.cautions || entry.anchors.some((it) => it.state === "unknown"));
  const records = current.some(isRecord);
  const found = sample("In doubt", inDoubt(current), all, draw);
  const shown = found || section("In doubt", make("p", "quiet", "Nothing was found that speaks against an entry."));
  const caveats = [
    unchecked.length > 0 && `${count(unchecked.length, "entry")} could not be fully checked.`,
    records && "Decision records that are read in place are not compared with the code.",
  ];
  shown.append(...caveats.flatMap((caveat) => (caveat ? [make("p", "quiet", caveat)] : [])));
  return shown;
}
