// The data, and the questions that several screens ask of it.

/** @type {Site} */
export const site = JSON.parse(document.getElementById("site")?.textContent ?? "");

/** Newest first, and then those without a date in the order of their files. */
export const entries = site.entries.toSorted(newestFirst);

const entriesByKey = new Map(entries.map((entry) => [entry.key, entry]));

/** @type {Map<string, {relation: string, from: Entry}[]>} */
const backlinksByKey = new Map();
for (const from of entries) {
  for (const { key, relation } of from.links) {
    if (key && key !== from.key) addTo(backlinksByKey, key, { relation, from });
  }
}

/**
 * @param {Entry} a
 * @param {Entry} b
 */
export function newestFirst(a, b) {
  if (a.time === null || b.time === null) return Number(a.time === null) - Number(b.time === null);
  // Of two from one moment, a retired one is the earlier. Decision records are told by their files' numbers.
  const byFile = (a.file?.name ?? "") < (b.file?.name ?? "") ? 1 : -1;
  return b.time - a.time || Number(isInForce(b)) - Number(isInForce(a)) || byFile;
}

/**
 * @template Key, Value
 * @param {Map<Key, Value[]>} groups
 * @param {Key} key
 * @param {Value} value
 */
export function addTo(groups, key, value) {
  const group = groups.get(key);
  if (group) group.push(value);
  else groups.set(key, [value]);
}

/**
 * In the order in which each key is first met.
 * @template Key, Value
 * @param {Value[]} values
 * @param {(value: Value) => Key} keyOf
 */
export function groupBy(values, keyOf) {
  /** @type {Map<Key, Value[]>} */
  const groups = new Map();
  for (const value of values) addTo(groups, keyOf(value), value);
  return groups;
}

/** @param {string | null | undefined} key */
export function entryAt(key) {
  return entriesByKey.get(key ?? "");
}

/** @param {(string | null)[]} keys */
export function entriesAt(keys) {
  return keys.flatMap((key) => entryAt(key) ?? []);
}

/** @param {Entry} entry */
export function backlinks(entry) {
  return backlinksByKey.get(entry.key) ?? [];
}

/** @param {Entry} entry */
export function isInForce(entry) {
  return ["active", "proposed", "validated", "open", "doing"].includes(entry.status);
}

/**
 * Whether it is a decision record that is read in place.
 * @param {Entry} entry
 */
export function isRecord(entry) {
  return entry.store === "document" && entry.line === undefined;
}

/** @param {Entry} entry */
export function isComparedWithCode(entry) {
  return isInForce(entry) && entry.store !== "brain" && !isRecord(entry);
}

/** @param {Entry} entry */
export function predecessors(entry) {
  return entriesAt(entry.links.filter((link) => link.relation === "supersedes").map((link) => link.key));
}

/**
 * A draft replaces nothing until it is accepted.
 * @param {Entry} entry
 */
export function successors(entry) {
  const replacing = backlinks(entry).filter(({ relation }) => relation === "supersedes" || relation === "previous");
  return replacing.map(({ from }) => from).filter((from) => !from.is_draft);
}

/**
 * The status and the owner of a task, going by another branch if it was taken up there.
 * @param {Entry} task
 */
export function progressOf(task) {
  const claim = task.planned?.elsewhere;
  return { status: claim?.status ?? task.status, owner: claim?.by ?? task.planned?.owner ?? null };
}

/**
 * The worst first.
 * @param {Entry[]} some
 */
export function inDoubt(some) {
  return ["likely", "possible"].flatMap((doubt) => some.filter((entry) => entry.doubt === doubt));
}

/**
 * The sections of a document, in their order.
 * @param {string} path
 */
export function sectionsOf(path) {
  return site.entries.filter((entry) => entry.store === "document" && entry.file?.name === path);
}
