import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, readFileSync } from "node:fs";
import { expect, test } from "vitest";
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
