import { readFileSync } from "node:fs";
import { join } from "node:path";
import { PROJECT } from "./sandbox.js";

/** The first code block under a heading of a page in docs/, so that a test runs what readers copy. */
export function exampleUnder(page, heading) {
  const [, section] = readFileSync(join(PROJECT, "docs", page), "utf8").split(`# ${heading}\n`);
  const block = section?.match(/^```\w*\n(.*?)^```/ms)?.[1];
  if (!block) throw new Error(`docs/${page} has no example under "${heading}"`);
  return block;
}
