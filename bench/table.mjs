export const ms = (value) => (value >= 1000 ? `${(value / 1000).toFixed(2)} s` : `${Math.round(value)} ms`);
export const times = (ratio) => `${ratio.toFixed(ratio >= 10 ? 1 : 2)}×`;
export const verdict = (isMet) => (isMet ? "met" : "missed");

/** Starts a Markdown table, and returns a function that prints a row of it. */
export function table(title, ...headers) {
  const row = (...cells) => console.log(`| ${cells.join(" | ")} |`);
  console.log(`\n### ${title}\n`);
  row(...headers);
  console.log(`|${"---|".repeat(headers.length)}`);
  return row;
}
