import { existsSync, mkdirSync, rmSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { startAgent } from "../support/agent.mjs";
import { firstmateHome, paneLine, secondsAgo } from "../support/firstmate-home.js";
import { startProcess } from "../support/processes.js";
import { sandbox } from "../support/sandbox.js";

function setUp(config) {
  const box = sandbox();
  box.standIn("tmux", 'echo "no server running on /nowhere" >&2; exit 1');
  async function tick() {
    expect(await box.run(["heartbeat", "--once"])).toMatchObject({ code: 0, stderr: "" });
    return box.ticks().at(-1);
  }
  return { box, home: firstmateHome(box, config), tick };
}

describe("the bridge", () => {
  test("a fresh beacon with no lock is up", async () => {
    const { home, tick } = setUp();
    home.addTask("api");
    home.beat(200);
    expect((await tick()).bridge).toBe("up");
  });

  test.runIf(process.platform === "linux").each([
    ["a matching lock is a hung watcher", (watcher) => watcher, /is hung: it runs, but the beacon is 15m/],
    ["a lock whose pid has another start time is a lost one", ({ pid }) => ({ pid, procStart: "1" }), /gone.*reused/],
  ])("under a stale beacon, %s", async (_, holder, why) => {
    const { home, tick } = setUp();
    home.addTask("api");
    home.beat(920);
    home.lock(".watch.lock", holder(startProcess()));
    expect(await tick()).toMatchObject({ bridge: "down", why: { bridge: expect.stringMatching(why) } });
  });

  test("a stale beacon is idle with no tasks, and unknown with tasks and no lock", async () => {
    const { home, tick } = setUp();
    home.beat(920);
    expect(await tick()).toMatchObject({ bridge: "idle", sessions: [], busy: [] });
    home.addTask("api");
    expect(await tick()).toMatchObject({ bridge: "?", why: { bridge: expect.stringContaining("long turn") } });
  });

  test("a beacon from the future proves nothing", async () => {
    const { home, tick } = setUp();
    home.beat(-86_400);
    expect((await tick()).bridge).toBe("?");
  });

  test("a home with no state folder is unknown throughout", async () => {
    const { box, tick } = setUp();
    rmSync(box.path("firstmate/state"), { recursive: true });
    expect(await tick()).toMatchObject({ bridge: "?", sessions: "?", open: "?" });
  });
});

describe("sessions", () => {
  async function withLiveTask() {
    const fleet = setUp();
    const agent = await startAgent(fleet.box);
    fleet.box.standIn("tmux", `cat ${fleet.box.write("panes", paneLine("api", agent.pid, "node"))}`);
    fleet.home.addTask("api");
    return { ...fleet, agent };
  }

  test.each([
    ["fails", "exit 2", /tmux exited 2/],
    ["finds no server", 'echo "no server running on x" >&2; exit 1', /no tmux server answers on the socket/],
    ["prints an error text", "echo protocol version mismatch", /something other than a list/],
    ["prints nothing", "true", /window is not on this tmux server/],
    ["hangs", "sleep 600", /timed out/],
  ])("are unknown when tmux %s", async (_, script, why) => {
    const { box, home, tick } = setUp(script === "sleep 600" ? { timeout: "200ms" } : {});
    box.standIn("tmux", script);
    home.addTask("api");
    const { sessions, busy, unchecked, why: reasons } = await tick();
    expect({ sessions, busy, unchecked }).toEqual({ sessions: "?", busy: "?", unchecked: ["api"] });
    expect(reasons.sessions).toMatch(why);
  });

  test("another backend, a remote task and an unreadable record are unchecked, never gone", async () => {
    const { box, home, tick } = await withLiveTask();
    home.addTask("herd", { backend: "herdr", window: "firstmate:fm-api" });
    home.addTask("far", { remote_host: "mini", window: "firstmate:fm-api" });
    home.write("state/empty.meta");
    mkdirSync(box.path("firstmate/state/folder.meta"));
    expect(await tick()).toMatchObject({ sessions: ["api"], unchecked: ["empty", "far", "folder", "herd"] });
  });

  test("a secondmate on another host hides neither a stall nor a death on this one", async () => {
    const { box, home, tick } = await withLiveTask();
    home.addTask("far", { kind: "secondmate", remote_host: "mini" });
    home.setBusyState("api", "idle");
    const why = { sessions: "not counting 1 on another host" };
    expect(await tick()).toMatchObject({ sessions: ["api"], busy: [], why });
    box.write("panes", paneLine("api", 1));
    expect(await tick()).toMatchObject({ sessions: [], why });
    const json = async (command) => JSON.parse((await box.run([command, "--json"])).stdout);
    expect((await json("analyze")).gaps).toMatchObject([{ state: "quiet", lost: ["api"] }]);
    expect((await json("triage")).workers.map(({ verdict }) => verdict)).toEqual(["dead", "unknown"]);
  });

  test("busy is believed only from a record of the current generation", async () => {
    const { home, tick, agent } = await withLiveTask();
    expect((await tick()).busy).toBe("?");
    home.setBusyState("api", "busy");
    expect(await tick()).toMatchObject({
      busy: ["api"],
      about: { api: { name: "api", status: "busy", started: agent.procStart } },
    });
    home.write("state/api.busy-gen", "g2\n");
    expect((await tick()).busy).toBe("?");
  });

  test("progress moves with each finished turn, though no tick sees the agent busy", async () => {
    const { home, tick } = await withLiveTask();
    home.setBusyState("api", "idle", 900);
    const before = await tick();
    home.write("state/api.turn-ended", "", 20);
    const after = await tick();
    expect([before.busy, after.busy]).toEqual([[], []]);
    expect(before.about.api.progress).toBeLessThanOrEqual(secondsAgo(900) * 1000);
    expect(after.about.api.progress).toBeGreaterThan(secondsAgo(300) * 1000);
  });

  test("a tick asks tmux once, and runs none of the home's scripts", async () => {
    const { box, home, tick } = setUp({ tmuxSocket: "~/run/tmux.sock" });
    box.standIn("tmux", `echo "$1 $2 $3 $4" >> ${box.path("calls")}`);
    home.script("fm-crew-state.sh", `touch ${box.path("ran")}`);
    for (const id of ["a", "b", "c"]) home.addTask(id);
    await tick();
    expect(box.read("calls")).toBe(`-S ${box.path("run/tmux.sock")} -u list-panes\n`);
    expect(existsSync(box.path("ran"))).toBe(false);
  });
});

describe("open items", () => {
  const backlog = [
    "# Backlog",
    "- above every section",
    "## In flight",
    "- [x] ticked, but still in flight",
    "  - a detail",
    "### Later",
    "* under a subheading",
    "```",
    "- in a code block",
    "## also in it",
    "```",
    "- - -",
    "## Done",
    "- [ ] unticked, but done",
    "## Queued",
    "1. numbered",
  ];

  test.each([
    ["are the top-level items in flight or queued", backlog.join("\n"), 3],
    ["are the same as Windows saves them", `\uFEFF${backlog.slice(2).join("\r\n").replace("flight", "Flight")}`, 3],
    ["are 0 when both sections are empty", "## In flight\n\n## Queued\n\n## Done\n- shipped\n", 0],
    ["are unknown when the file is empty", "", "?"],
    ["are unknown when neither section exists", "## To do\n- one\n", "?"],
    ["are unknown when a code block swallows the rest", "## Queued\n```\n- one\n", "?"],
    ["are unknown when there is no backlog", undefined, "?"],
  ])("%s", async (_, text, open) => {
    const { home, tick } = setUp();
    if (text !== undefined) home.write("data/backlog.md", text);
    expect((await tick()).open).toBe(open);
  });
});
