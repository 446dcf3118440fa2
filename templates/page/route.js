// Each view has an address after the `#`, such as `#/entries?type=decision`. That works on `file://` too.

/** @typedef {{screen: string, key: string, query: URLSearchParams}} Route */
/** @typedef {{title: string, content: Node}} View */

/** @returns {Route} */
export function currentRoute() {
  const [path = "", ...query] = location.hash.replace(/^#\/?/, "").split("?");
  const [screen, key = ""] = path.split("/");
  return { screen: screen || "overview", key, query: new URLSearchParams(query.join("?")) };
}

/**
 * @param {string} screen
 * @param {URLSearchParams | Record<string, string | null | undefined>} query Empty values are left out.
 */
export function address(screen, query = {}) {
  const pairs = query instanceof URLSearchParams ? [...query] : Object.entries(query);
  const kept = new URLSearchParams(pairs.flatMap(([name, value]) => (value ? [[name, value]] : [])));
  const written = kept.toString().replaceAll("%2F", "/");
  return `#/${screen === "overview" ? "" : screen}${written && "?"}${written}`;
}

/**
 * @param {string} key
 * @param {string | null} [at] A heading in its text.
 */
export function entryAddress(key, at) {
  return address(`entry/${key}`, { at });
}

/**
 * The same view, with other values for some names.
 * @param {Route} route
 * @param {Record<string, string[]>} changes
 */
export function addressWith(route, changes) {
  const query = new URLSearchParams(route.query);
  for (const [name, values] of Object.entries(changes)) {
    query.delete(name);
    for (const value of values) query.append(name, value);
  }
  return address(route.key ? `${route.screen}/${route.key}` : route.screen, query);
}
