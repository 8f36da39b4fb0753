import { spawn } from "node:child_process";
import { cpSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { built } from "./built.js";
import { outputOf, PROJECT } from "./sandbox.js";

/** The first code block under a heading of a page in docs/, so that a test runs what readers copy. */
export function exampleUnder(page, heading) {
  const [, section] = readFileSync(join(PROJECT, "docs", page), "utf8").split(`# ${heading}\n`);
  const block = section?.match(/^```\w*\n(.*?)^```/ms)?.[1];
  if (!block) throw new Error(`docs/${page} has no example under "${heading}"`);
  return block;
}

/** A page's commands, in order. Those of a `console` block come with the output that it shows. */
export function stepsOf(page) {
  const blocks = readFileSync(join(PROJECT, page), "utf8").matchAll(/^```(sh|console)\n(.*?)^```/gms);
  return [...blocks].flatMap(([, kind, block]) =>
    kind === "sh"
      ? block
          .trim()
          .split("\n")
          .map((command) => ({ command }))
      : block
          .split(/^\$ /m)
          .slice(1)
          .map((step) => {
            const [command, ...lines] = step.split("\n");
            return { command, shown: lines.join("\n") };
          }),
  );
}

/** `…` stands for any text, and lines may break anywhere. */
export function expectToShow(real, shown) {
  const flat = (text) => text.replace(/\s+/g, " ").trim();
  const parts = shown.split("…").map((part) => flat(part).replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"));
  expect(flat(real), `The page shows:\n${shown}\nThe real output is:\n${real}`).toMatch(
    new RegExp(`^${parts.join(".*")}$`),
  );
}

/** Puts the three commands and the samples in a sandbox, and returns a way to follow a step there as a reader would. */
export function reader(box) {
  for (const name of ["quietgap", "analyze", "heartbeat"])
    box.standIn(name, `exec '${process.execPath}' '${built(`bin/${name}.cjs`)}' "$@"`);
  cpSync(join(PROJECT, "samples"), box.path("samples"), { recursive: true });
  return async ({ command, shown }) => {
    const options = { env: box.env, cwd: box.home, stdio: ["ignore", "pipe", "pipe"] };
    const result = await outputOf(spawn("bash", ["-o", "pipefail", "-c", command], options));
    if (shown === undefined) expect(result.code, `${command}\n${result.stderr}`).toBe(0);
    else expectToShow(result.stdout + result.stderr, shown);
    return result.stdout;
  };
}
