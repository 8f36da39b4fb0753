import { existsSync, mkdirSync, renameSync } from "node:fs";
import { expect, test } from "vitest";
import { argusDaemon, argusSession } from "../support/argus-daemon.mjs";
import { startProcess } from "../support/processes.js";
import { record } from "../support/recording.js";
import { eventually, sandbox } from "../support/sandbox.js";

const source = { type: "argus" };
const [A, B, C] = ["1792340000123456001", "1792340000123456002", "1792340000123456003"];
const onList = (reply) => (request, client) => (request.method === "Daemon.Ping" ? undefined : reply(client));

async function leaveDeadSocket(box, name) {
  const path = box.path(".argus", name);
  box.write(".argus/daemon.pid", String(process.pid));
  const listener = startProcess(process.execPath, ["-e", "net.createServer().listen(process.argv[1])", path]);
  await eventually(() => existsSync(path));
  await listener.kill();
}

test("a daemon that answers is up, with its live sessions, and is asked nothing else", async () => {
  const box = sandbox();
  const sessions = [
    argusSession(A, { TotalWritten: 884213, WorkDir: "/private/wt" }),
    argusSession(B, { Idle: true, PID: 7, TotalWritten: 0 }),
    argusSession(C, { Alive: false }),
  ];
  const daemon = await argusDaemon(box, { sessions });
  const tick = await record(box, { source });
  expect(tick).toMatchObject({ bridge: "up", sessions: [A, B], busy: [A] });
  expect(tick.about).toEqual({
    [A]: { status: "busy", started: "51990", progress: 884213 },
    [B]: { status: "idle", started: "7", progress: 0 },
  });
  expect(daemon.methods).toEqual(["Daemon.Ping", "Daemon.ListSessions"]);
});

test("a session in mid-restart is not lost, has no start, and is not called idle", async () => {
  const box = sandbox();
  await argusDaemon(box, { sessions: [argusSession(A, { PID: 0, Idle: true })] });
  const tick = await record(box, { source });
  expect(tick).toMatchObject({ sessions: [A], busy: "?" });
  expect(tick.about[A]).toEqual({ status: "restarting" });
});

test("an empty list is no sessions, but a null one is unknown", async () => {
  const [empty, silent] = [sandbox(), sandbox()];
  await argusDaemon(empty);
  await argusDaemon(silent, { sessions: null });
  expect(await record(empty, { source })).toMatchObject({ bridge: "up", sessions: [] });
  expect(await record(silent, { source })).toMatchObject({ bridge: "up", sessions: "?", busy: "?" });
});

test("the files that a crash leaves behind are a bridge that is down, with no sessions", async () => {
  const box = sandbox();
  await leaveDeadSocket(box, "daemon.sock");
  await leaveDeadSocket(box, "supervisor.sock");
  const why = { bridge: "nothing listens on daemon.sock" };
  expect(await record(box, { source })).toMatchObject({ bridge: "down", sessions: [], why });
});

test("with the daemon down, the supervisor still gives the sessions", async () => {
  const box = sandbox();
  await argusDaemon(box, { name: "supervisor.sock", sessions: [argusSession(A)] });
  expect(await record(box, { source })).toMatchObject({ bridge: "down", sessions: [A] });
});

test.each([
  ["daemon.sock", "?"],
  ["supervisor.sock", "down"],
])("a hang on %s leaves the sessions unknown", async (name, bridge) => {
  const box = sandbox();
  await argusDaemon(box, { name, answer: () => null });
  const why = { sessions: `${name}: timed out after 0.3s` };
  expect(await record(box, { source, timeout: "300ms" })).toMatchObject({ bridge, sessions: "?", why });
});

test("a missing folder is unknown, not down", async () => {
  expect(await record(sandbox(), { source })).toMatchObject({ bridge: "?", sessions: "?", open: "?" });
});

test("a live socket at a path too long to connect to is unknown, not down", async () => {
  const box = sandbox();
  await argusDaemon(box);
  const dir = box.path("d".repeat(120));
  renameSync(box.path(".argus"), dir);
  expect(await record(box, { source: { ...source, dir } })).toMatchObject({ bridge: "?", sessions: "?" });
});

test.each([
  ["an error", () => '{"id":1,"result":null,"error":"s3cret"}\n', /returned an error/],
  ["text", () => "s3cret\n", /unknown shape/],
  ["no list", () => '{"id":1,"result":{},"error":null}\n', /unknown shape/],
  ["an id as a number", () => `{"id":1,"result":{"Sessions":[{"TaskID":${A},"Alive":true}]}}\n`, /unknown shape/],
  ["a flood", () => "x".repeat(17 * 2 ** 20), /more than 16 MiB/],
  ["half a line", (client) => client.end('{"id":1,"result":{"Sessions":[') && null, /without an answer/],
])("a listing answered with %s is unknown, and is not quoted", async (_, reply, why) => {
  const box = sandbox();
  await argusDaemon(box, { answer: onList(reply) });
  const tick = await record(box, { source });
  expect(tick).toMatchObject({ bridge: "up", sessions: "?", why: { sessions: expect.stringMatching(why) } });
  expect(box.read(box.journal)).not.toContain("s3cret");
});

test("a reply longer than one packet is read whole", async () => {
  const box = sandbox();
  await argusDaemon(box, { sessions: Array.from({ length: 3000 }, (_, n) => argusSession(`${A}${n}`)) });
  expect((await record(box, { source })).sessions).toHaveLength(3000);
});

test("without the sqlite3 program the open count is unknown, and says why", async () => {
  const box = sandbox();
  box.write(".argus/data.sql", "");
  mkdirSync(box.path("empty"));
  const tick = await record(box, { source }, { env: { PATH: box.path("empty") } });
  expect(tick).toMatchObject({ open: "?", why: { open: expect.stringContaining("sqlite3 was not found") } });
});

test("the config's own count comes before argus's", async () => {
  const box = sandbox();
  await argusDaemon(box);
  expect((await record(box, { source, open: { run: "echo 4", read: "number" } })).open).toBe(4);
});
