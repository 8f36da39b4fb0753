import { spawn } from "node:child_process";
import { join } from "node:path";
import { expect, test } from "vitest";
import { exampleUnder } from "../support/docs.js";
import { outputOf, PROJECT, sandbox } from "../support/sandbox.js";

async function follow(heading) {
  const box = sandbox();
  box.standIn("analyze", `exec '${process.execPath}' '${join(PROJECT, "bin/analyze.cjs")}' "$@"`);
  const script = exampleUnder("output.md", heading);
  const { code, stdout, stderr } = await outputOf(
    spawn("bash", ["-eo", "pipefail", "-c", script], { cwd: PROJECT, env: box.env }),
  );
  expect({ code, stderr }).toEqual({ code: 0, stderr: "" });
  return stdout;
}

test("the documented jq query counts kicks by orchestrator", async () => {
  expect(JSON.parse(await follow("Kicks by orchestrator"))).toMatchObject({ "docs-site": 38, analytics: 6 });
});

test("the documented jq query lists each gap's bounds", async () => {
  expect(await follow("Each gap as a row")).toMatch(
    /^quiet\t2026-08-28T02:12:41.305Z\t2026-08-28T14:51:48.120Z\t756\tshutdown\n$/,
  );
});

test("the documented jq query cites each crash", async () => {
  expect(await follow("Where the crashes are")).toMatch(/^(?:samples\/daemon.log:\d+ \w+ exit status 1\n){2}$/);
});
