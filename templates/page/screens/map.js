// The code map: where there is memory, where it is in doubt, and where much changes with nothing written down.

import { icon, joined, make } from "../dom.js";
import { entriesAt, inDoubt, newestFirst, site } from "../memory.js";
import { badge, command, emptyState, entryList, firstOf, folded, pageHeading, section } from "../parts.js";
import { address } from "../route.js";
import { tiled } from "../treemap.js";
import { count, dayName, number, shellPath } from "../words.js";

/** @import { Route } from "../route.js" */

/**
 * A place, with the entries and the busy files at any depth in it.
 * @typedef {{place: Place, name: string, parent?: Area, children: Area[], weight: number, within: Set<Entry>,
 *   busy: Place[]}} Area
 */

const LEGEND = /** @type {const} */ ([
  ["remembered", "Has memory"],
  ["possible", "Possibly outdated"],
  ["likely", "Likely wrong"],
  ["busy", "Changes often, with nothing written down"],
  ["blank", "No memory"],
]);
const MAX_TILES = 60;
const MAX_NESTING = 3;
/** In pixels: the strip for a folder's name, the least tile that is cut up, and the least with nothing to say. */
const NAME_HEIGHT = 23;
const LEAST_DIVIDED = { width: 90, height: 70 };
const LEAST_AREA = 1600;

/** @type {Map<string, Area> | undefined} */
let knownAreas;

/**
 * A folder comes before whatever is in it.
 * @param {Place[]} places
 */
function areasOf(places) {
  /** @type {Map<string, Area>} */
  const areas = new Map();
  for (const place of places) {
    const slash = place.path.lastIndexOf("/");
    const parent = areas.get(place.path.slice(0, Math.max(slash, 0)));
    const name = place.path.slice(slash + 1) || site.name;
    /** @type {Area} */
    const area = { place, name, parent, children: [], weight: place.files, within: new Set(), busy: [] };
    areas.set(place.path, area);
    parent?.children.push(area);
    const own = entriesAt(place.entries ?? []);
    for (const around of lineage(area)) {
      for (const entry of own) around.within.add(entry);
      if (place.is_busy) around.busy.push(place);
      if (!place.is_folder) around.weight += place.commits;
    }
  }
  return areas;
}

/**
 * From the root down to the area itself.
 * @param {Area} area
 */
function lineage(area) {
  const line = [area];
  for (let above = area.parent; above; above = above.parent) line.push(above);
  return line.reverse();
}

/** @param {Route} route */
export function mapScreen(route) {
  const areas = (knownAreas ??= areasOf(site.map ?? []));
  const wanted = (route.query.get("path") ?? "").replace(/\/$/, "");
  let path = wanted;
  while (path && !areas.has(path)) path = path.slice(0, Math.max(path.lastIndexOf("/"), 0));
  const area = areas.get(path);
  if (!area || area.place.files === 0) {
    const why = area ? "The repository has no files yet." : "The repository’s files could not be listed.";
    return { title: "Code map", content: make("div", "", pageHeading("Code map"), emptyState("There is no map", why)) };
  }
  const content = make(
    "div",
    "",
    pageHeading("Code map", "Where there is memory, where it is in doubt, and where it is missing."),
    path !== wanted &&
      make("p", "notice", "The map does not have ", make("code", "", wanted), ", so this is the folder around it."),
    crumbs(area),
    mapPicture(area),
    make(
      "ul",
      "legend",
      LEGEND.map(([tone, words]) => make("li", "", make("span", `swatch ${tone}`), words)),
    ),
    make("p", "quiet", mapMethod()),
    make(
      "div",
      "columns",
      make("div", "", placeEntries(area, route)),
      make("div", "", busySection(area), partsSection(area)),
    ),
  );
  return { title: path ? `${path} on the code map` : "Code map", content };
}

function mapMethod() {
  const { history: read } = site;
  const size = "The more files a place has, and the more often they change, the larger it is drawn.";
  if (site.commit && !read) return `${size} History could not be read, so no commits are counted.`;
  if (!read?.since) return `${size} There is no history to count changes in.`;
  const shallow = read.is_shallow ? " The clone had only part of the history." : "";
  return `${size} Changes are counted in ${count(read.commits, "commit")} since ${dayName(read.since)}.${shallow}`;
}

/** @param {{path: string}} place */
function placeAddress({ path }) {
  return address("map", { path });
}

/** @param {Area} area */
function crumbs(area) {
  const links = lineage(area).map((step) => {
    const attributes = {
      href: placeAddress(step.place),
      "aria-current": step === area && "location",
      "data-focus": "crumb",
    };
    return make("a", attributes, step.name);
  });
  const { files, commits, is_folder } = area.place;
  const facts = joined([is_folder && count(files, "file"), count(commits, "commit"), count(area.within.size, "entry")]);
  return make("nav", { class: "crumbs", "aria-label": "Place" }, joined(links, " / "), make("span", "facts", facts));
}

/**
 * It is for the eye and the pointer. The table below leads to the same places by keyboard.
 * @param {Area} chosen
 */
function mapPicture(chosen) {
  const folder = chosen.place.is_folder ? chosen : (chosen.parent ?? chosen);
  const width = Math.max(document.querySelector("main")?.clientWidth ?? 0, 280);
  const height = Math.min(Math.max(width * 0.45, 320), 460);
  const label = `A picture of ${folder.name}. The table below has the same places.`;
  const tiles = make("div", { "aria-hidden": "true" }, tilesOf(folder, chosen, { width, height }, 1));
  const picture = make("div", { class: "treemap", role: "img", "aria-label": label }, tiles);
  picture.style.height = `${height}px`;
  picture.addEventListener("click", ({ target }) => {
    const href = target instanceof Element && target.closest("[data-address]")?.getAttribute("data-address");
    if (href) location.hash = href;
  });
  return picture;
}

/**
 * @param {Area} folder
 * @param {Area} chosen
 * @param {{width: number, height: number}} size
 * @param {number} depth
 * @returns {HTMLElement[]}
 */
function tilesOf(folder, chosen, size, depth) {
  const leastWeight = (folder.weight * LEAST_AREA) / (size.width * size.height);
  const isWorthATile = (/** @type {Area} */ area) =>
    area.weight >= leastWeight || area.within.size > 0 || area.busy.length > 0 || area === chosen;
  const drawn = byInterest(folder.children.filter(isWorthATile)).slice(0, MAX_TILES);
  const rest = folder.weight - drawn.reduce((sum, area) => sum + area.weight, 0);
  const items = [...drawn.map((area) => ({ area, weight: area.weight })), { area: undefined, weight: rest }];
  const weighing = items.filter(({ weight }) => weight > 0);
  return tiled(weighing, size.width, size.height).map(({ item: { area }, box }) => {
    const tile = area
      ? tileFor(area, chosen, box, depth)
      : make(
          "div",
          "tile blank rest",
          make("span", "", drawn.length > 0 ? "others" : count(folder.place.files, "file")),
        );
    tile.style.left = `${(100 * box.x) / size.width}%`;
    tile.style.top = `${(100 * box.y) / size.height}%`;
    tile.style.width = `${(100 * box.width) / size.width}%`;
    tile.style.height = `${(100 * box.height) / size.height}%`;
    return tile;
  });
}

/**
 * @param {Area} area
 * @param {Area} chosen
 * @param {{width: number, height: number}} box
 * @param {number} depth
 */
function tileFor(area, chosen, box, depth) {
  const hasRoom = box.width >= LEAST_DIVIDED.width && box.height >= LEAST_DIVIDED.height;
  const isDivided = hasRoom && depth < MAX_NESTING && area.children.length > 0;
  // A folder that shows its parts is coloured only for what is written about it as a whole.
  const tone = toneOf(isDivided ? entriesAt(area.place.entries ?? []) : [...area.within]);
  const classes = ["tile", tone, isDivided ? "divided" : area.busy.length > 0 && "busy", area === chosen && "chosen"];
  const title = `${area.place.path}: ${count(area.within.size, "entry")}, ${count(area.place.commits, "commit")}`;
  const inner = { width: box.width - 6, height: box.height - NAME_HEIGHT - 4 };
  return make(
    "div",
    { class: classes.filter(Boolean).join(" "), "data-address": placeAddress(area.place), title },
    make("span", "", make("span", "", area.name), area.within.size > 0 && make("b", "", area.within.size)),
    isDivided && make("div", "inner", tilesOf(area, chosen, inner, depth + 1)),
  );
}

/** @param {Entry[]} some */
function toneOf(some) {
  return inDoubt(some)[0]?.doubt ?? (some.length > 0 ? "remembered" : "blank");
}

/** @param {Area[]} areas */
function byInterest(areas) {
  return areas.toSorted(
    (a, b) => b.within.size - a.within.size || b.busy.length - a.busy.length || b.weight - a.weight,
  );
}

/**
 * @param {Area} area
 * @param {Route} route
 */
function placeEntries(area, route) {
  const newest = [...area.within].sort(newestFirst);
  const { shown, more } = firstOf([...new Set([...inDoubt(newest), ...newest])], route, 15);
  const around = entriesAt(
    lineage(area)
      .flatMap(({ place }) => place.entries ?? [])
      .reverse(),
  );
  const wider = [...new Set(around)].filter((entry) => !area.within.has(entry));
  const path = area.place.path && shellPath(area.place.path);
  const none = make("p", "quiet", "No entry on this page is anchored here, and no document names it.");
  return [
    section(area.parent ? `About ${area.name}` : "About the code", shown.length > 0 ? entryList(shown) : none, more),
    wider.length > 0 && section("About the folders around it", folded(wider, 5, entryList)),
    make(
      "div",
      "commands",
      path && command("Ask what memory and history say", `why ${path}`),
      command("Write something down", `remember "What to know" --anchor ${path || "PATH"}`),
    ),
  ];
}

/** @param {Area} area */
function busySection(area) {
  const busiest = area.busy.toSorted((a, b) => b.commits - a.commits);
  /** @param {Place} place */
  const row = (place) =>
    make(
      "li",
      "",
      make("a", { href: placeAddress(place) }, place.path),
      make("span", "facts", count(place.commits, "commit")),
    );
  const list = folded(busiest, 6, (some) => make("ul", "plain spread", some.map(row)));
  return busiest.length > 0 && section("Changes often, with nothing written down", list);
}

/** @param {Area} area */
function partsSection(area) {
  /** @param {Area} part */
  const row = ({ place, name, within }) => {
    const doubted = inDoubt([...within]);
    const link = make("a", { href: placeAddress(place) }, icon(place.is_folder ? "folder" : "file"), name);
    return make(
      "tr",
      "",
      make(
        "th",
        { scope: "row" },
        link,
        doubted.length > 0 && badge(`${number(doubted.length)} in doubt`, doubted[0]?.doubt),
      ),
      make("td", "right", number(within.size)),
      make("td", "right", number(place.commits)),
    );
  };
  /** @param {Area[]} parts */
  const table = (parts) => {
    const titles = [make("th", "", "Place"), make("th", "right", "Entries"), make("th", "right", "Commits")];
    return make("table", "places", make("thead", "", make("tr", "", titles)), make("tbody", "", parts.map(row)));
  };
  const folder = area.place.is_folder ? area : (area.parent ?? area);
  return folder.children.length > 0 && section(`In ${folder.name}`, folded(byInterest(folder.children), 20, table));
}
