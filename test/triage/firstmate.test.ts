import { mkdirSync, rmSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { THIS_PLATFORM } from "../../src/system/platform.js";
import { firstmateHome } from "../support/firstmate-home.js";
import { startProcess } from "../support/processes.js";
import { sandbox } from "../support/sandbox.js";
import { firstmateFleet, gitProject, HOURS } from "../support/triage.js";

const keysOf = ({ steps }) => steps.map(({ command }) => /--resolve-key (\S+) 'YOUR/.exec(command)?.[1]);

describe("the status log", () => {
  async function afterSaying(...lines) {
    const { box, addLive, write } = firstmateFleet();
    await addLive("api", { since: 2 * HOURS });
    write("state/api.status", `${lines.join("\n")}\n`);
    return box.verdictOf("api");
  }

  test.each([
    [["default"], ["needs-decision: which?"]],
    [["db"], ["needs-decision: [key=db] which?"]],
    [["db"], ["needs-decision [key=db] which?"]],
    [["a"], ["blocked [at=1790000000] [key=a]: [key=b] stuck"]],
    [["default"], ["blocked: as with [key=b], stuck"]],
    [
      ["a", "b"],
      ["blocked: [key=a] one", "blocked: [key=b] two"],
    ],
    [["a"], ["blocked: [key=a] one", "resolved: something else"]],
    [["b"], ["blocked: [key=a] one", "blocked [key=b]: two", "resolved [key=a]: go", "done: the rest"]],
    [["b"], ["blocked [key=a]: one", "blocked [key=b]: two", "resolved: [key=a] go"]],
  ])("has the open keys %j after %j, and each answer closes one", async (keys, lines) => {
    const worker = await afterSaying(...lines);
    expect([worker.verdict, keysOf(worker)]).toEqual(["waiting", keys]);
  });

  test.each([
    [["needs-decision [key=db]: which?", "captain-held [key=db]: tracked by db-choice"]],
    [["done: report written", "captain-held [key=db]: tracked by db-choice"]],
    [["paused: until the release"]],
    [["blocked [key=no such key]: stuck"]],
    [
      [
        "blocked [key=pending-reply-7]: pending-reply-missed: no report",
        "resolved [key=pending-reply-7]: answered: go",
      ],
    ],
  ])("is a wait with no key that an answer could close, and no kick is offered, after %j", async (lines) => {
    const worker = await afterSaying(...lines);
    expect([worker.verdict, keysOf(worker)]).toEqual(["waiting", [undefined]]);
    expect(worker.next).not.toContain("kick");
  });

  test("shows an open question under any other verdict too", async () => {
    const { box, addDead, write } = firstmateFleet();
    addDead("api");
    write("state/api.status", "needs-decision: which?\ndone: the rest\n");
    expect(await box.verdictOf("api")).toMatchObject({ verdict: "done", evidence: expect.stringContaining("which?") });
  });
});

describe("work has landed", () => {
  test("on the branch that its record names, and no flag then lets a kick through", async () => {
    const { box, addDead } = firstmateFleet();
    const { addWorktree, commit, git, project } = gitProject(box);
    const place = addWorktree("api");
    git(place.worktree, "branch", "-m", "ana/cart-tax");
    commit(place.worktree, "api.js");
    git(project, "merge", "ana/cart-tax");
    addDead("api", { ...place, branch: "ana/cart-tax" });
    expect(await box.json("kick", "api", "--force", "--kill-jobs")).toMatchObject({
      result: "refused",
      worker: { verdict: "landed", evidence: ["ana/cart-tax is merged into main."] },
    });
  });

  test.each([
    ["landed", "local-only"],
    ["dead", "direct-PR"],
  ])("or not (%s) when it is merged but never pushed, in the mode %s", async (verdict, mode) => {
    const { box, addDead } = firstmateFleet();
    const { addWorktree, commit, git, project, squash } = gitProject(box);
    git(project, "update-ref", "refs/remotes/origin/main", "main");
    git(project, "symbolic-ref", "refs/remotes/origin/HEAD", "refs/remotes/origin/main");
    addDead("api", { ...addWorktree("api"), mode });
    commit(box.path("wt/api"), "api.js");
    squash("api");
    expect((await box.verdictOf("api")).verdict).toBe(verdict);
  });
});

test.each([
  ["idle", "unknown · source: remote-endpoint · alive on mini (an idle secondmate is healthy)", /^Nothing/],
  ["dead", "unknown · source: remote-endpoint · remote endpoint dead on mini", /fm-spawn\.sh far --secondmate$/],
  ["dead", "unknown · source: remote-endpoint · remote endpoint missing on mini", /fm-spawn\.sh far --secondmate$/],
  ["unknown", "unknown · source: remote-endpoint · unknown-remote: mini unreachable", /^Do not restart/],
  ["done", "done · source: status-log · sent · remote endpoint alive on mini", /fm-peek\.sh far$/],
  ["waiting", "parked · source: status-log · which? · remote endpoint alive on mini", /fm-send\.sh far/],
])("a remote secondmate is %s when the fleet says `state: %s`", async (verdict, answer, next) => {
  const { box, addTask, fleetSays } = firstmateFleet();
  addTask("far", { kind: "secondmate", remote_host: "mini", window: "remote:far", worktree: "/only/on/mini" });
  fleetSays(`state: ${answer}`);
  expect(await box.verdictOf("far", "--ask-fleet")).toMatchObject({ verdict, next: expect.stringMatching(next) });
});

describe("scripts that are not in the home", () => {
  test("are asked for by name, and are run from `source.bin` once that is set", async () => {
    const { box, addDead, source } = firstmateFleet();
    addDead("api");
    rmSync(box.path("firstmate/bin"), { recursive: true });
    expect((await box.verdictOf("api")).notKnown).toContain("source.bin");
    expect((await box.json("kick", "api")).worker.evidence[0]).toContain("source.bin");

    box.write("code/fm-crew-state.sh", "#!/bin/sh\necho 'state: unknown · source: none'", { mode: 0o755 });
    box.write("code/fm-control.sh", '#!/bin/sh\necho "$FM_HOME" > ran', { mode: 0o755 });
    box.configure({ source: { ...source, bin: "~/code" } });
    expect((await box.json("kick", "api")).result).toBe("restarted");
    expect(box.read("ran")).toBe(`${source.dir}\n`);
  });

  test.each([
    [
      "the watcher's lock",
      "code",
      (box) => void box.write("crew/state/.watch.lock/watcher-path", `${box.path("code/fm-watch.sh")}\n`),
    ],
    ["FM_ROOT_OVERRIDE", "code/bin", (box) => ({ FM_ROOT_OVERRIDE: box.path("code") })],
    ["PATH", "code", (box) => ({ PATH: `${box.path("code")}:${box.env.PATH}` })],
    ["the usual checkout", "firstmate/bin", () => {}],
  ])("are found by init through %s", async (_, folder, arrange) => {
    const box = sandbox();
    mkdirSync(box.path("crew/state"), { recursive: true });
    box.write(`${folder}/fm-crew-state.sh`, "");
    const flags = ["--source", "firstmate", "--dir", box.path("crew"), "--config", box.path("config.json")];
    await box.run(["init", ...flags], { env: arrange(box) });
    expect(JSON.parse(box.read("config.json")).source.bin).toBe(box.path(folder));
  });
});

test.each([
  ["the same zone", "Mon Nov  2 09:00:07 2026", /is hung: it runs/],
  ["another zone", "Sun Nov  1 23:30:07 2026", /is hung: it runs/],
  ["another process", "Mon Nov  2 08:41:55 2026", /is gone.*reused/],
])("on macOS a lock's holder is known by its start as ps printed it: %s", async (_, lstart, why) => {
  const box = sandbox();
  const home = firstmateHome(box);
  home.addTask("api", { backend: "herdr" });
  home.beat(900);
  home.lock(".watch.lock", { pid: startProcess().pid });
  home.write("state/.watch.lock.owner/pid-identity", `${lstart}     bash bin/fm-watch.sh\n`);
  box.standIn("ps", "echo 'S    Mon Nov  2 09:00:07 2026'");
  await box.run(["heartbeat", "--once"], { replacing: [[THIS_PLATFORM, "name", "darwin"]] });
  expect(box.ticks()[0].why.bridge).toMatch(why);
});
