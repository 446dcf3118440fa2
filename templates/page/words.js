// Numbers, dates and names as a sentence has them.

const MONTHS = "January February March April May June July August September October November December".split(" ");
/** A commit may claim any year at all. */
const PLAIN_DAY = /^\d{4}-/;

/** @param {number} value */
export function number(value) {
  return value.toLocaleString("en");
}

/** @param {string} noun */
export function plural(noun) {
  if (/[^aeiou]y$/.test(noun)) return `${noun.slice(0, -1)}ies`;
  return /(s|x|ch|sh)$/.test(noun) ? `${noun}es` : `${noun}s`;
}

/**
 * @param {number} value
 * @param {string} noun
 */
export function count(value, noun) {
  return `${number(value)} ${value === 1 ? noun : plural(noun)}`;
}

/** @param {string} text */
export function capitalized(text) {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

/** @param {string} day Such as `2026-03-24`, perhaps with a time after it. */
export function dayName(day) {
  if (!PLAIN_DAY.test(day)) return day;
  return `${Number(day.slice(8, 10))} ${monthName(day).replace(/(?<=^\w{3})\w+/, "")}`;
}

/** @param {string} day */
export function monthName(day) {
  if (!PLAIN_DAY.test(day)) return day;
  return `${MONTHS[Number(day.slice(5, 7)) - 1]} ${day.slice(0, 4)}`;
}

/**
 * As one word for a shell, which no command takes for a flag.
 * @param {string} path
 */
export function shellPath(path) {
  const word = path.startsWith("-") ? `./${path}` : path;
  return /^[\w./@+-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
}
