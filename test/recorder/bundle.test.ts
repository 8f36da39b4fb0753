import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { built } from "../support/built.js";

test("the built recorder holds no source's triage code, and no schema compiler", () => {
  const sourcesOf = (name) => JSON.parse(readFileSync(built(`dist/bundles/${name}.cjs.map`), "utf8")).sources;
  const unwanted = (name) => sourcesOf(name).filter((path) => /\/triage\.ts$|zod\/.*\/compile\.js$/.test(path));
  expect(unwanted("quietgap")).toContainEqual(expect.stringContaining("fleet/firstmate/triage.ts"));
  expect(unwanted("heartbeat")).toEqual([]);
});
