// A whole document, such as AGENTS.md, whose sections are otherwise entries of their own.

import { make, webLink } from "../dom.js";
import { sectionsOf } from "../memory.js";
import { badges, contents, entryLink, notFound, pageHeading } from "../parts.js";
import { address, addressWith } from "../route.js";
import { rendered, withCodeSpans } from "../text.js";

/** @import { Route } from "../route.js" */

/** @param {Route} route */
export function guideScreen(route) {
  const path = route.query.get("path") ?? "";
  const sections = sectionsOf(path);
  const file = sections[0]?.file;
  if (!file) {
    const list = make("a", { href: address("entries", { store: "document" }) }, "See those that it has.");
    return notFound("document", list);
  }
  const parts = sections.map((entry) =>
    make(
      "section",
      { "data-place": entry.key },
      make("h2", "row-title", entryLink(entry), badges(entry)),
      entry.evidence?.map((reason) => make("p", "notice", rendered(reason, entry))),
      make("div", "prose", rendered(entry.text, entry)),
    ),
  );
  const items = sections.map(({ key, title }) =>
    make("li", "", make("a", { href: addressWith(route, { at: [key] }) }, withCodeSpans(title))),
  );
  const lead = [
    "Its sections, apart from any that another document or an entry repeats. ",
    file.url && webLink(file.url, "Open the file itself."),
  ];
  const article = make("article", "guide", pageHeading(path, lead), parts);
  return {
    title: path,
    content: make("div", "reading", article, make("div", "aside", contents("On this page", items))),
  };
}
