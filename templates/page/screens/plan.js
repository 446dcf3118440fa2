// The milestones as boards.

import { joined, make } from "../dom.js";
import { addTo, entriesAt, entryAt, groupBy, isInForce, progressOf, site } from "../memory.js";
import { badge, choiceLink, command, DOUBT_NAMES, emptyState, entryLink, folded } from "../parts.js";
import { pageHeading, progressLine, unfolding } from "../parts.js";
import { address, entryAddress } from "../route.js";
import { openingOf } from "../text.js";
import { capitalized, count, number } from "../words.js";

/** @import { Route } from "../route.js" */

const LANES = /** @type {const} */ (["Waiting", "Ready", "Under way", "Done"]);
const FIRST_CARDS = 8;

const plannedEntries = entriesAt(site.plan);
const allTasks = plannedEntries.filter((entry) => entry.type === "task");
/** @type {Map<string | null, Entry[]>} By a task's key, the open tasks that wait for it. */
const waitingFor = new Map();
for (const task of allTasks.filter(isInForce)) {
  for (const key of task.planned?.blocked_by ?? []) addTo(waitingFor, key, task);
}

/** @param {Route} route */
export function planScreen(route) {
  const owner = route.query.get("owner");
  const tasks = allTasks.filter((task) => !owner || progressOf(task).owner === owner);
  const byMilestone = groupBy(tasks, (task) => task.planned?.milestone ?? null);
  const milestones = plannedEntries.filter(
    (entry) => entry.type === "milestone" && (!owner || byMilestone.has(entry.key)),
  );
  const boardOf = (/** @type {Entry} */ milestone) => milestoneBoard(milestone, byMilestone.get(milestone.key) ?? []);
  const closed = milestones.filter((milestone) => !isInForce(milestone)).reverse();
  const loose = byMilestone.get(null);
  const content = make(
    "div",
    "",
    pageHeading(
      "Plan",
      site.plan_elsewhere && ["This project keeps its plan in ", make("code", "", site.plan_elsewhere), "."],
    ),
    ownerChoices(owner),
    milestones.filter(isInForce).map(boardOf),
    loose && make("section", "milestone", make("h2", "", "Other tasks"), board(loose)),
    closed.length > 0 &&
      unfolding(count(closed.length, "closed milestone"), () => make("div", "", closed.map(boardOf))),
    plannedEntries.length === 0 && !site.plan_elsewhere && noPlan(),
  );
  return { title: "Plan", content };
}

function noPlan() {
  return emptyState(
    site.is_filtered ? "No milestone or task was chosen for this page" : "No plan is kept here",
    "A plan is milestones and their tasks. They merge like any other entry, and show who has taken what.",
    command("Begin a milestone", 'milestone add "First release"'),
    command("Add a task to it", 'task add M1 "What to do"'),
  );
}

/** @param {string | null} chosen */
function ownerChoices(chosen) {
  const owners = [...groupBy(allTasks, (task) => progressOf(task).owner)].filter(([owner]) => owner);
  const choices = [/** @type {const} */ ([null, allTasks]), ...owners].map(([owner, { length: total }]) => {
    const href = address("plan", { owner });
    return choiceLink({ href, name: `owner ${owner}`, isOn: owner === chosen, label: owner ?? "Everyone", total });
  });
  return owners.length > 0 && make("nav", { class: "choices", "aria-label": "Whose tasks" }, choices);
}

/**
 * @param {Entry} milestone
 * @param {Entry[]} tasks
 */
function milestoneBoard(milestone, tasks) {
  const goal = openingOf(milestone);
  return make(
    "section",
    "milestone",
    make(
      "header",
      "",
      make("h2", "", make("span", "label", milestone.name), " ", entryLink(milestone)),
      progressLine(milestone),
    ),
    goal && make("p", "row-summary", goal),
    tasks.length > 0 && board(tasks),
    milestone.planned?.total === 0 &&
      isInForce(milestone) &&
      command("Add a first task", `task add ${milestone.key} "What to do"`),
  );
}

/** @param {Entry} task */
function laneOf(task) {
  if (!isInForce(task)) return "Done";
  // What has ended on another branch still holds others up here, until it is merged.
  if (progressOf(task).status !== "open") return "Under way";
  return task.planned?.blocked_by.length ? "Waiting" : "Ready";
}

/** @param {Entry[]} tasks */
function board(tasks) {
  const byLane = groupBy(tasks, laneOf);
  const lanes = LANES.map((lane) => {
    const cards = byLane.get(lane) ?? [];
    return make(
      "div",
      { class: cards.length > 0 ? "lane" : "lane vacant", "data-lane": lane },
      make("h3", "", lane, " ", make("span", "tally", number(cards.length))),
      folded(cards, FIRST_CARDS, (some) => make("ul", "", some.map(taskCard))),
    );
  });
  return make("div", "board", lanes);
}

/** @param {Entry} task */
function taskCard(task) {
  const { status, owner } = progressOf(task);
  /** @param {Entry | undefined} other */
  const named = (other) =>
    other
      ? make("a", { href: entryAddress(other.key), title: other.title }, other.name)
      : "a task that is not on this page";
  const blockers = isInForce(task) ? (task.planned?.blocked_by ?? []).map((key) => named(entryAt(key))) : [];
  const blocked = (waitingFor.get(task.key) ?? []).map(named);
  const branch = task.planned?.elsewhere?.branch;
  return make(
    "li",
    "card",
    make(
      "p",
      "facts",
      make("span", "label", task.name),
      task.status === "dropped" && badge("Dropped"),
      isInForce(task) && ["done", "dropped"].includes(status) && badge(`${capitalized(status)}, not merged`, "good"),
      task.doubt && badge(DOUBT_NAMES[task.doubt], task.doubt),
    ),
    make("div", "row-title", entryLink(task)),
    owner && make("p", "facts", make("strong", "", owner), branch && [" on ", make("code", "", branch)]),
    blockers.length > 0 && make("p", "facts", "Waits for ", joined(blockers, ", ")),
    blocked.length > 0 && make("p", "facts", "Blocks ", joined(blocked, ", ")),
  );
}
