// Control codes, and the marks that reorder or break a line, could rewrite a terminal or hide text.
// JSON escapes the first 32 control codes by itself, and leaves the rest.
const LEFT_BY_JSON = /[\x7f-\x9f\u2028-\u202e\u2066-\u2069]/g;
const UNPRINTABLE = new RegExp(`[\\0-\\x1f]|${LEFT_BY_JSON.source}`, "g");

const hexOf = (character: string) => character.charCodeAt(0).toString(16);

/** Makes someone else's text safe to show on one line. */
export const printable = (text: string): string =>
  text.replace(UNPRINTABLE, (found) =>
    found < "\u0100" ? `\\x${hexOf(found).padStart(2, "0")}` : `\\u${hexOf(found)}`,
  );

/** Makes JSON text safe to show. It still parses to the same value. */
export const printableJson = (json: string): string =>
  json.replace(LEFT_BY_JSON, (found) => `\\u${hexOf(found).padStart(4, "0")}`);

export const formatCount = (count: number): string => String(count).replace(/\B(?=(\d{3})+$)/g, ",");

export const moreLikeIt = (count: number): string =>
  `There ${count === 1 ? "is" : "are"} ${formatCount(count)} more like it.`;

export const plural = (count: number, one: string, many = `${one}s`): string =>
  `${formatCount(count)} ${count === 1 ? one : many}`;
