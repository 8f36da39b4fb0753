import { spawnSync } from "node:child_process";
import { expect, test } from "vitest";
import { built } from "../support/built.js";
import { minute, text } from "../support/logs.js";
import { sandbox } from "../support/sandbox.js";

const SYNTHETIC_LOG = [`${minute(0)} INFO up`, `${minute(1)} FATAL connection pool exhausted`, `${minute(90)} INFO up`];

/** Runs a shell command whose output is a real terminal, which util-linux's `script` provides. */
function onTerminal(command) {
  const box = sandbox();
  box.write("app.log", text(SYNTHETIC_LOG));
  const line = command.replace("analyze", `"${process.execPath}" "${built("bin/analyze.cjs")}"`);
  const { stdout, status } = spawnSync("script", ["-qec", line, "/dev/null"], { cwd: box.home, env: box.env });
  expect(status).toBe(0);
  return { box, shown: stdout.toString() };
}

test.each(["analyze app.log", "cat app.log | analyze -"])("`%s` shows the line before a silence unasked", (command) => {
  expect(onTerminal(command).shown).toContain("FATAL connection pool exhausted");
});

test.each(["--context 0", "--json", "--ndjson", "--markdown", "| cat"])("`analyze app.log %s` does not", (rest) => {
  const { shown } = onTerminal(`analyze app.log ${rest}`);
  expect(shown).toContain("app.log");
  expect(shown).not.toContain("FATAL");
});

test("a page that is written from a terminal holds no log text unasked", () => {
  expect(onTerminal("analyze app.log --html page.html").box.read("page.html")).not.toContain("FATAL");
});
