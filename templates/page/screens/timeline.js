// Decisions, reversals, handoffs and releases, the newest first.

import { joined, make, webLink } from "../dom.js";
import { entries, groupBy, predecessors, site } from "../memory.js";
import { badges, choiceLink, command, dayLabel, emptyState, entryLink, firstOf, pageHeading } from "../parts.js";
import { section, unfolding } from "../parts.js";
import { address } from "../route.js";
import { openingOf, withCodeSpans } from "../text.js";
import { capitalized, count, monthName, plural } from "../words.js";

/** @import { Content } from "../dom.js" */
/** @import { Route } from "../route.js" */

/** @typedef {{sort: string, time: number, day: string, author?: string | null, draw: () => Content[]}} Happening */

const SORTS = ["decision", "reversal", "handoff", "milestone", "release", "revert"];
/** What comes from git, and not from an entry. */
const ROUTINE_SORTS = ["release", "revert"];
const FIRST_HAPPENINGS = 100;
/** More of those in a row are folded into one line. */
const MOST_ROUTINE_APART = 3;

/** @param {Route} route */
export function timelineScreen(route) {
  const all = [
    ...entries.flatMap(happeningsOf),
    ...site.reverts.map(revertHappening),
    ...site.releases.map(releaseHappening),
  ];
  all.sort((a, b) => b.time - a.time);
  const chosen = route.query.get("only") ?? "";
  const choices = ["", ...SORTS].map((sort) => {
    const total = all.filter((happening) => !sort || happening.sort === sort).length;
    const label = sort ? capitalized(plural(sort)) : "Everything";
    const choice = {
      href: address("timeline", { only: sort }),
      name: `only ${sort}`,
      isOn: sort === chosen,
      label,
      total,
    };
    return total > 0 && choiceLink(choice);
  });
  const wanted = all.filter((happening) => !chosen || happening.sort === chosen);
  const { shown, more } = firstOf(chosen ? wanted : withRoutineFolded(wanted), route, FIRST_HAPPENINGS);
  const undated = entries.filter((entry) => entry.type === "decision" && !entry.day).length;
  const months = [...groupBy(shown, (happening) => monthName(happening.day))];
  const content = make(
    "div",
    "timeline",
    pageHeading("Timeline", "What was decided, reversed, handed off and released, the newest first."),
    all.length > 0 && make("nav", { class: "choices", "aria-label": "What to show" }, choices),
    months.map(([month, some]) => section(month, make("ol", "rows chain", some.map(happeningRow)))),
    more,
    undated > 0 && make("p", "quiet", `Not shown, for lack of a date: ${count(undated, "decision")}.`),
    wanted.length === 0 &&
      emptyState(
        "The timeline is empty",
        "Decisions, handoffs and git’s tags appear here.",
        command("Write down a decision", 'remember "What you chose" -t decision -m "Why"'),
      ),
  );
  return { title: "Timeline", content };
}

/** @param {Happening} happening */
function happeningRow({ sort, day, author, draw }) {
  const [title, ...lines] = draw();
  return make(
    "li",
    { class: "row", "data-type": sort },
    make("p", "facts", joined([make("span", "sort", capitalized(sort)), dayLabel(day), author])),
    make("div", "row-title", title),
    lines.map((line) => line && (line instanceof HTMLDetailsElement ? line : make("p", "row-summary", line))),
  );
}

/**
 * @param {Entry} entry
 * @returns {Happening[]}
 */
function happeningsOf(entry) {
  const { time, day, author, planned } = entry;
  const title = () => [entryLink(entry), badges(entry)];
  if (entry.type === "milestone" && planned?.closed && planned.closed_time !== null) {
    const draw = () => [title(), `${count(planned.done, "task")} done`];
    return [{ sort: "milestone", time: planned.closed_time, day: planned.closed, draw }];
  }
  if (time === null || day === null || entry.is_draft) return [];
  if (entry.handoff) {
    const [next] = entry.handoff.next_steps;
    return [
      { sort: "handoff", time, day, author, draw: () => [entryLink(entry), next && ["Next: ", withCodeSpans(next)]] },
    ];
  }
  const replaced = predecessors(entry);
  if (replaced.length > 0) {
    const draw = () => [title(), openingOf(entry), ["Replaces ", joined(replaced.map(entryLink), " and ")]];
    return [{ sort: "reversal", time, day, author, draw }];
  }
  return entry.type === "decision"
    ? [{ sort: "decision", time, day, author, draw: () => [title(), openingOf(entry)] }]
    : [];
}

/**
 * @param {CommitLink} commit
 * @returns {Happening}
 */
function revertHappening({ time, day, author, url, id, subject }) {
  return {
    sort: "revert",
    time,
    day,
    author,
    draw: () => [[make("span", "", subject), " ", webLink(url, make("code", "", id))]],
  };
}

/**
 * @param {Release} release
 * @returns {Happening}
 */
function releaseHappening({ time, day, url, name }) {
  return { sort: "release", time, day, draw: () => [webLink(url, name)] };
}

/**
 * A project that releases every day would have nothing else on its timeline.
 * @param {Happening[]} all
 */
function withRoutineFolded(all) {
  const isRoutine = (/** @type {Happening | undefined} */ happening) => ROUTINE_SORTS.includes(happening?.sort ?? "");
  /** @type {Happening[][]} */
  const runs = [];
  for (const happening of all) {
    const run = runs.at(-1);
    if (run && isRoutine(happening) && isRoutine(run[0])) run.push(happening);
    else runs.push([happening]);
  }
  return runs.flatMap((run) => {
    const [newest, ...others] = run;
    const oldest = others.at(-1);
    if (!newest || !oldest || run.length <= MOST_ROUTINE_APART) return run;
    const totals = [...groupBy(others, (happening) => happening.sort)].map(([sort, { length }]) => count(length, sort));
    const line = (/** @type {Happening} */ { day, draw }) =>
      make("li", "", make("span", "facts", dayLabel(day)), " ", draw()[0]);
    const summary = [`Before it: ${totals.join(" and ")}, since `, dayLabel(oldest.day)];
    const earlier = () => unfolding(summary, () => make("ul", "plain routine", others.map(line)));
    return [{ ...newest, draw: () => [...newest.draw(), earlier()] }];
  });
}
