// The one way in which elements are made. A string is always text, and never markup.

/** @typedef {Node | string | number | false | null | undefined} Child */
/** @typedef {Child | (Child | Child[])[]} Content */
/** @typedef {Record<string, string | number | boolean | null | undefined>} Attributes */

/** Controls, and characters that hide or reorder the text around them. */
const UNPRINTABLE = /[^\P{Cc}\n\t]|[\u200b\u2028-\u202e\u2060-\u2069\ufeff\u{e0000}-\u{e007f}]/gu;

const ICONS = {
  overview: "M3 11l9-8 9 8M5 9.5V21h5v-6h4v6h5V9.5",
  entries: "M8 6h13M8 12h13M8 18h13M3.5 6h.01M3.5 12h.01M3.5 18h.01",
  map: "M3 3h18v18H3zM12 3v18M12 13h9M3 9h9M17 13v8",
  timeline: "M12 7v5l3 2M21 12a9 9 0 1 1-18 0 9 9 0 0 1 18 0",
  plan: "M4 4h4v16H4zM10 4h4v10h-4zM16 4h4v13h-4z",
  search: "M21 21l-5-5M18 10.5a7.5 7.5 0 1 1-15 0 7.5 7.5 0 0 1 15 0",
  theme: "M21 12a9 9 0 1 1-18 0 9 9 0 0 1 18 0M12 3v18M12 8l6-2M12 13l8-3M12 18l9-4",
  copy: "M9 9h11v11H9zM5 15H4V4h11v1",
  done: "M4 12l5 5L20 6",
  folder: "M3 5h6l2 3h10v11H3z",
  file: "M6 3h8l4 4v14H6zM14 3v4h4",
};

/**
 * An attribute that is false or missing is left out, and so is such a child.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes | string} attributes A string is the class.
 * @param {...Content} children
 */
export function make(tag, attributes = "", ...children) {
  const element = document.createElement(tag);
  const all = typeof attributes === "string" ? { class: attributes || null } : attributes;
  for (const [name, value] of Object.entries(all)) {
    if (value !== false && value !== null && value !== undefined) {
      element.setAttribute(name, value === true ? "" : printable(String(value)));
    }
  }
  for (const child of children.flat(2)) {
    if (child instanceof Node) element.append(child);
    else if (child || child === 0) element.append(printable(String(child)));
  }
  return element;
}

/** @param {string} text */
export function printable(text) {
  return text.replace(UNPRINTABLE, (character) => `\\u{${character.codePointAt(0)?.toString(16)}}`);
}

/**
 * A link out of the page. Without the address of a web page or a mailbox, it is only its content.
 * @param {string | null | undefined} url
 * @param {...Content} content
 */
export function webLink(url, ...content) {
  const isWeb = /^(https?:\/\/|mailto:)/i.test(url ?? "");
  return isWeb ? make("a", { href: url, rel: "noreferrer" }, ...content) : make("span", "", ...content);
}

/**
 * @param {string} label
 * @param {Attributes} attributes
 * @param {Content} content
 * @param {(button: HTMLButtonElement) => void} act
 */
export function button(label, attributes, content, act) {
  const element = make("button", { type: "button", "aria-label": label, title: label, ...attributes }, content);
  element.addEventListener("click", () => act(element));
  return element;
}

/** @param {keyof typeof ICONS} name */
export function icon(name) {
  const namespace = "http://www.w3.org/2000/svg";
  const picture = document.createElementNS(namespace, "svg");
  picture.setAttribute("viewBox", "0 0 24 24");
  picture.setAttribute("aria-hidden", "true");
  picture.appendChild(document.createElementNS(namespace, "path")).setAttribute("d", ICONS[name]);
  return picture;
}

/**
 * The items that are there, with a separator between them.
 * @param {Content[]} items
 * @param {string} separator
 * @returns {HTMLElement}
 */
export function joined(items, separator = " · ") {
  const present = items.filter(Boolean);
  return make("span", "", ...present.flatMap((item, position) => (position > 0 ? [separator, item] : [item])));
}
