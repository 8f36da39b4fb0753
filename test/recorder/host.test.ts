import { expect, test } from "vitest";
import { readHostClocks } from "../../src/system/clocks.js";
import { processStart } from "../../src/system/process-start.js";
import { startProcess } from "../support/processes.js";
import { sandbox } from "../support/sandbox.js";

const MAC = { name: "darwin", proc: "/none" };
const linux = (box) => ({ name: "linux", proc: box.path("proc") });
const contextOf = (box, env) => ({ timeoutMs: 20_000, env: { ...box.env, ...env } });
const stat = (name, state) => `42 (${name}) ${state} ${"0 ".repeat(18)}7312045 0 0\n`;

test("Linux gives the boot's id and its uptime, and a missing /proc gives unknowns", async () => {
  const box = sandbox();
  expect(await readHostClocks(contextOf(box), linux(box))).toMatchObject({ boot: "?", uptime: "?" });
  box.write("proc/uptime", "86400.52 170000.11\n");
  box.write("proc/sys/kernel/random/boot_id", "5427b2a2-0000-4000-8000-000000000001\n");
  const clocks = { boot: "5427b2a2", uptime: 86400, awake: expect.any(Number) };
  expect(await readHostClocks(contextOf(box), linux(box))).toEqual(clocks);
});

test("macOS gives its last sleep and wake, since it has no clock that leaves sleep out", async () => {
  const box = sandbox();
  box.standIn(
    "sysctl",
    `echo 'kern.bootsessionuuid: 5427B2A2-0000-4000-8000-000000000001'
     echo 'kern.sleeptime: { sec = 1787900000, usec = 120000 } Fri Aug 28 06:53:20 2026'
     echo 'kern.waketime: { sec = 1787907200, usec = 5 } Fri Aug 28 08:53:20 2026'`,
  );
  const clocks = { boot: "5427b2a2", awake: "?", slept: 1787900000000, woke: 1787907200000 };
  expect(await readHostClocks(contextOf(box), MAC)).toMatchObject(clocks);
  box.standIn("sysctl", "exit 1");
  expect(await readHostClocks(contextOf(box), MAC)).toMatchObject({ boot: "?", slept: "?", woke: "?" });
});

test.each([
  ["a name with brackets and spaces", stat("a) S (b c", "S"), { known: true, value: "7312045" }],
  ["a zombie", stat("agent", "Z"), { known: true, value: null }],
  ["a cut line", "42 (agent) S 1", { known: false }],
])("on Linux, a process's start is read from /proc: %s", async (_, text, start) => {
  const box = sandbox();
  box.write("proc/42/stat", text);
  expect(await processStart(42, contextOf(box), linux(box))).toMatchObject(start);
});

test("on macOS, a process has the same identity under any zone and language", async () => {
  const box = sandbox();
  box.standIn(
    "ps",
    `[ "$TZ $LC_ALL" = "UTC C" ] && echo 'Ss   Mon Nov  2 09:00:00 2026  ' || echo 'Ss Mo  2 Nov 10:00:00 2026'`,
  );
  const context = contextOf(box, { TZ: "Europe/Berlin", LC_ALL: "de_DE.UTF-8" });
  expect(await processStart(42, context, MAC)).toEqual({ known: true, value: "Mon Nov  2 09:00:00 2026" });
  box.standIn("ps", "echo 'Z    Mon Nov  2 09:00:00 2026'");
  expect(await processStart(42, context, MAC)).toEqual({ known: true, value: null });
});

test("a process that /proc or ps does not show is gone only if the kernel agrees", async () => {
  const box = sandbox();
  box.standIn("ps", "exit 1");
  const { pid, kill } = startProcess();
  const starts = () => Promise.all([linux(box), MAC].map((platform) => processStart(pid, contextOf(box), platform)));
  expect(await starts()).toMatchObject([{ known: false }, { known: false }]);
  await kill();
  expect(await starts()).toMatchObject([{ value: null }, { value: null }]);
});
