import { mkdirSync, renameSync, rmdirSync } from "node:fs";
import { createServer } from "node:http";
import { describe, expect, onTestFinished, test } from "vitest";
import { nextSlot } from "../../src/app/heartbeat.js";
import { isRunning } from "../support/processes.js";
import { hangingProbe, record, STEADY, ticksSoFar } from "../support/recording.js";
import { eventually, sandbox } from "../support/sandbox.js";

function startLoop(box, config) {
  box.configure({ source: STEADY, ...config });
  const loop = box.start(["heartbeat", "--every", "100ms"]);
  onTestFinished(() => void loop.child.kill("SIGKILL"));
  return loop;
}

async function pingService(respond = (response) => response.end("OK")) {
  const requests = [];
  const server = createServer((request, response) => {
    requests.push(request.url);
    respond(response);
  });
  await new Promise((listening) => server.listen(0, "127.0.0.1", listening));
  onTestFinished(() => server.close().closeAllConnections());
  return { requests, ping: `http://127.0.0.1:${server.address().port}/ping/s3cret?rid=1` };
}

describe("the loop", () => {
  test.each(["SIGTERM", "SIGINT"])("records at its cadence until %s, then exits 0", async (signal) => {
    const box = sandbox();
    const { child, done } = startLoop(box);
    await eventually(() => ticksSoFar(box) >= 3);
    child.kill(signal);
    expect(await done).toMatchObject({ code: 0, stdout: "", stderr: "" });
    expect(new Set(box.ticks().map(({ every }) => every))).toEqual(new Set([0.1]));
  });

  test("stops at once in mid-measurement, and leaves no probe", async () => {
    const box = sandbox();
    const probe = hangingProbe(box);
    const { child, done } = startLoop(box, { timeout: "5m", open: { run: probe.command, read: "lines" } });
    const pids = await probe.pids();
    child.kill("SIGTERM");
    expect((await done).code).toBe(0);
    await eventually(() => !pids.some(isRunning));
  });

  test.each([
    ["a slow tick does not shift the next", 4, 4900, 5],
    ["a timer that fires early does not repeat its slot", 4, 3999.5, 5],
    ["slots that were missed are skipped", 4, 9200, 10],
  ])("keeps to a grid: %s", (_, last, elapsed, next) => expect(nextSlot(last, elapsed, 1000)).toBe(next));

  test("exits 3 if its first tick cannot be written", async () => {
    const box = sandbox();
    expect((await startLoop(box, { journal: box.home }).done).code).toBe(3);
  });

  test("outlives a journal that is moved away, and for a while cannot be written", async () => {
    const box = sandbox();
    const { child } = startLoop(box);
    let stderr = "";
    child.stderr.on("data", (text) => {
      stderr += text;
    });
    await eventually(() => ticksSoFar(box) > 0);
    // A tick can make the file anew between these two steps.
    await eventually(() => {
      renameSync(box.journal, `${box.journal}.1`);
      try {
        return mkdirSync(box.journal) ?? true;
      } catch {
        return false;
      }
    });
    await eventually(() => stderr.includes("cannot write"));
    rmdirSync(box.journal);
    await eventually(() => ticksSoFar(box) > 0);
  });
});

// The ping outlives the command's own work, so only the end of a process says that it is over.
describe("the ping", () => {
  test("follows the tick, even one that says the bridge is down, and is not recorded", async () => {
    const box = sandbox();
    const seen = [];
    const { requests, ping } = await pingService((response) => seen.push(ticksSoFar(box)) && response.end());
    await record(box, { source: { ...STEADY, bridge: ["false"] }, ping }, { launcher: "quietgap" });
    expect({ requests, seen }).toEqual({ requests: ["/ping/s3cret?rid=1"], seen: [1] });
    expect(box.read(box.journal)).not.toContain("s3cret");
  });

  test("goes to /fail when the tick could not be written, and nowhere in a dry run", async () => {
    const box = sandbox();
    const { requests, ping } = await pingService();
    box.configure({ source: STEADY, ping });
    expect((await box.spawn(["heartbeat", "--dry-run"])).code).toBe(0);
    expect((await box.spawn(["heartbeat", "--once", "--file", box.home])).code).toBe(3);
    expect(requests).toEqual(["/ping/s3cret/fail?rid=1"]);
  });

  test.each([
    ["HTTP 404", (response) => response.writeHead(404).end("s3cret not found")],
    ["ECONNRESET", (response) => response.destroy()],
    ["timed out after 2s", () => {}],
  ])("that fails with %s costs no tick, and its URL is not shown", { tags: "slow" }, async (why, respond) => {
    const box = sandbox();
    box.configure({ source: STEADY, timeout: "2s", ping: (await pingService(respond)).ping });
    expect(await box.spawn(["heartbeat", "--once"])).toMatchObject({
      code: 0,
      stderr: `quietgap: ping failed: ${why}\n`,
    });
    expect(box.ticks()).toHaveLength(1);
  });

  test("that hangs holds up no later tick of the loop", async () => {
    const box = sandbox();
    const { requests, ping } = await pingService(() => {});
    startLoop(box, { ping, timeout: "5m" });
    await eventually(() => requests.length >= 3 && ticksSoFar(box) >= 3);
  });
});
