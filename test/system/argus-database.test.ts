import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { expect, test } from "vitest";
import { argusDaemon, argusSession } from "../support/argus-daemon.mjs";
import { startProcess } from "../support/processes.js";
import { record } from "../support/recording.js";
import { eventually, sandbox } from "../support/sandbox.js";

const config = { source: { type: "argus" } };
const TASKS = `PRAGMA journal_mode = WAL; CREATE TABLE tasks (status TEXT, archived INTEGER);
  INSERT INTO tasks VALUES ('pending', 0), ('in_progress', 0), ('complete', 0), ('pending', 1);`;

function database(sql) {
  const box = sandbox();
  const path = box.path(".argus/data.sql");
  mkdirSync(box.path(".argus"));
  if (sql) execFileSync("sqlite3", [path, sql]);
  return { box, path };
}

test("open items are the tasks that are neither complete nor archived, and the database is not changed", async () => {
  const { box, path } = database(TASKS);
  const before = readFileSync(path);
  expect((await record(box, config)).open).toBe(2);
  expect(readFileSync(path)).toEqual(before);
  expect(readdirSync(box.path(".argus"))).toEqual(["data.sql"]);
});

test("commits that a crash left in a log with no index count, and no index is left behind", async () => {
  const { box, path } = database(TASKS);
  const writer = startProcess("sqlite3", [path], { stdio: ["pipe", "ignore", "ignore"] });
  writer.child.stdin.write(`INSERT INTO tasks VALUES ('pending', 0);\n.shell touch ${box.path("written")}\n`);
  await eventually(() => existsSync(box.path("written")));
  await writer.kill();
  rmSync(`${path}-shm`);
  expect((await record(box, config)).open).toBe(3);
  expect(readdirSync(box.path(".argus")).sort()).toEqual(["data.sql", "data.sql-wal"]);
});

test("a folder whose name means something in a URI is read as it is", async () => {
  const box = sandbox();
  const dir = box.path("a b?c#d%41");
  mkdirSync(dir);
  execFileSync("sqlite3", [`${dir}/data.sql`, TASKS]);
  expect((await record(box, { source: { type: "argus", dir } })).open).toBe(2);
});

test("beside a live writer, committed rows count and uncommitted ones do not", async () => {
  const { box, path } = database(TASKS);
  const writer = startProcess("sqlite3", [path], { stdio: ["pipe", "ignore", "ignore"] });
  const insert = "INSERT INTO tasks VALUES ('pending', 0);";
  writer.child.stdin.write(`${insert}\nBEGIN IMMEDIATE; ${insert}\n.shell touch ${box.path("writing")}\n`);
  await eventually(() => existsSync(box.path("writing")));
  expect((await record(box, config)).open).toBe(3);
});

test("a missing database is unknown and is not created, and so is one of another shape", async () => {
  const missing = database();
  expect((await record(missing.box, config)).open).toBe("?");
  expect(existsSync(missing.path)).toBe(false);
  const tick = await record(database("CREATE TABLE jobs (id);").box, config);
  expect(tick).toMatchObject({ open: "?", why: { open: "cannot query data.sql: exited 1" } });
});

const [LEAD, PLAIN, LOST] = ["1792340000123456001", "1792340000123456002", "1792340000123456003"];
const NAMED = `PRAGMA journal_mode = WAL;
  CREATE TABLE tasks (id TEXT PRIMARY KEY, name TEXT, status TEXT, archived INTEGER, ended_at TEXT);
  INSERT INTO tasks VALUES ('${LEAD}', 'brave-otter', 'in_progress', 0, ''), ('${PLAIN}', 'fix "café"', 'complete', 0, ''),
    ('${LOST}', 'video', 'in_progress', 0, ''), ('4', 'reviewed', 'in_review', 0, ''), ('5', 'shelved', 'in_progress', 1, '');`;
const ROLES = `CREATE TABLE hera_roles (id INTEGER PRIMARY KEY, name TEXT);
  CREATE TABLE hera_bindings (id INTEGER PRIMARY KEY, role_id INTEGER, argus_task_id TEXT, ended_at TEXT);
  INSERT INTO hera_roles VALUES (1, 'writer'), (2, 'lead'), (3, 'former');
  INSERT INTO hera_bindings VALUES (1, 1, '${LEAD}', NULL), (2, 2, '${LEAD}', NULL), (3, 3, '${PLAIN}', '2026-10-01');`;

test.each([
  ["its newest role, or else its task", NAMED + ROLES, "lead"],
  ["its task, in a database from before roles", NAMED, "brave-otter"],
])("a session is named for %s", async (_, sql, name) => {
  const { box } = database(sql);
  await argusDaemon(box, { sessions: [argusSession(LEAD), argusSession(PLAIN)] });
  expect(await record(box, config)).toMatchObject({
    sessions: [LEAD, PLAIN],
    about: { [LEAD]: { name }, [PLAIN]: { name: 'fix "café"' } },
  });
});

async function triage(box) {
  box.configure(config);
  const { code, stdout } = await box.run(["triage", "--json"]);
  const { workers, notes } = JSON.parse(stdout);
  return { code, notes, dead: workers.filter(({ verdict }) => verdict === "dead").map(({ name }) => name) };
}

test("a task in progress with no session is dead, and so is each one when nothing runs at all", async () => {
  const { box } = database(NAMED + ROLES);
  expect(await triage(box)).toMatchObject({ code: 1, dead: ["lead", "video"] });
  await argusDaemon(box, { sessions: [argusSession(LEAD)] });
  expect(await triage(box)).toMatchObject({ code: 1, dead: ["video"] });
});

test("a daemon that gives no list makes no task dead", async () => {
  const { box } = database(NAMED);
  await argusDaemon(box, { sessions: null });
  box.configure(config);
  expect(await box.run(["triage"])).toMatchObject({ code: 3, stdout: "" });
});

test("with an unreadable database the sessions are still known, and triage says what it cannot see", async () => {
  const { box } = database("CREATE TABLE jobs (id);");
  await argusDaemon(box, { sessions: [argusSession(LEAD)] });
  expect((await record(box, config)).sessions).toEqual([LEAD]);
  expect((await triage(box)).notes).toEqual([expect.stringContaining("Dead tasks and names are left out")]);
});

test("revive confirms a launch by the role's name, and then leaves that coordinator alone", async () => {
  const { box } = database(NAMED + ROLES);
  const worktree = box.path("app");
  mkdirSync(worktree);
  const Sessions = [argusSession(LEAD, { WorkDir: worktree })];
  const afterLaunch = ({ id, method }) =>
    method === "Daemon.ListSessions" && existsSync(box.path("app/launched"))
      ? `${JSON.stringify({ id, result: { Sessions } })}\n`
      : undefined;
  await argusDaemon(box, { answer: afterLaunch });
  box.configure({ ...config, revive: { launch: ["touch", "launched"] } });
  const roles = [{ role: "lead", kind: "coordinator", branch: "main", worktree, brief: "Lead.", items: [] }];
  const plan = box.write("plan.json", {
    revival: "docs",
    campaign: 1,
    not_before: "2020-01-01T00:00Z",
    tick_minutes: 20,
    roles,
  });
  const revive = async () => JSON.parse((await box.run(["revive", plan, "--json"])).stdout).revivals[0];
  expect(await revive()).toMatchObject({ result: "launched", outcome: "ok" });
  expect(await revive()).toMatchObject({ result: "left-alone", outcome: "ok" });
});
