import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, rmSync, utimesSync } from "node:fs";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { formatEntry, parseEntry } from "../../src/app/schedule/entry.js";
import { CRONS, commandOf, fakeCrontab, fire, installCopy } from "../support/crontab.mjs";
import { tries } from "../support/fuzz.js";
import { STEADY, writeJournal } from "../support/recording.js";
import { sandbox } from "../support/sandbox.js";

const THEIRS = Buffer.from("MAILTO=ada\r\n\n# caf\xe9 quietgap\n@daily quietgap heartbeat --once  \n", "latin1");

function setUp(config, content) {
  const box = sandbox();
  box.configure({ source: STEADY, host: "ada", ...config });
  const cron = (...args) => box.run(["cron", ...args]);
  return { box, cron, table: fakeCrontab(box, content) };
}

describe("cron install", () => {
  test("writes two entries that run in silence under cron's bare environment", async () => {
    const { box, cron, table } = setUp({ open: { run: ["my-count"], read: "number" } });
    box.standIn("my-count", "echo 7");
    expect(await cron("install")).toMatchObject({ code: 0, stdout: expect.stringMatching(/open +7/) });
    expect(String(table.bytes())).toMatch(
      /^\*\/5 \* \* \* \* PATH=.*\n\*\/20 \* \* \* \* PATH=.* revive --config .*\n$/,
    );
    expect(existsSync(box.journal)).toBe(false);
    for (const job of ["heartbeat", "revive"]) {
      expect(await fire(box, table.line(job))).toMatchObject({ code: 0, stdout: "", stderr: "" });
    }
    expect(box.ticks()).toMatchObject([{ bridge: "up", open: 7 }]);
  });

  test("changes nothing the second time, and changes its lines in place when the config does", async () => {
    const { box, cron, table } = setUp({}, THEIRS);
    await cron("install");
    box.write("table", Buffer.concat([table.bytes(), THEIRS]));
    expect((await cron("install")).stdout).toContain("nothing was changed");
    expect(table.writes()).toBe(1);
    const before = table.bytes().toString("latin1");
    box.configure({ source: STEADY, every: "2h" });
    await cron("install");
    expect(table.bytes().toString("latin1")).toBe(before.replace("*/5 *", "0 */2"));
  });

  test.each(Object.keys(CRONS))(
    "survives spaces, quotes and percent signs in its paths under %s's cron",
    async (kind) => {
      const { box, table } = setUp();
      const folder = `it's "100%" \\\\ #1 $(touch x)`;
      const config = box.write(`${folder}/c.json`, { source: STEADY, fleet: "odd" });
      const quietgap = installCopy(box, folder);
      await quietgap(["cron", "install", "--config", config]);
      expect((await fire(box, table.line("heartbeat"), CRONS[kind])).code).toBe(0);
      expect(box.ticks()).toMatchObject([{ fleet: "odd" }]);
      expect((await quietgap(["cron", "status", "--config", config])).code).toBe(0);
    },
  );

  test("hands any text to the shell unchanged under every cron, and reads it back", () => {
    const unit = fc.constantFrom(..."\\\\%%'\"#$`*~=!&;( \té{a");
    const property = fc.property(fc.array(fc.string({ unit, minLength: 1 }), { minLength: 1 }), (texts) => {
      const words = ["printf", "<%s>", ...texts];
      const entry = { job: "heartbeat", owner: "0123abcd", schedule: "* * * * *", env: { X: texts[0] }, words };
      const line = formatEntry(entry);
      expect(parseEntry(`${line}\n`)).toEqual(entry);
      for (const cron of Object.values(CRONS)) {
        const output = execFileSync("/bin/sh", ["-c", cron(commandOf(line))], {
          encoding: "utf8",
          cwd: sandbox().home,
        });
        expect(output).toBe(texts.map((text) => `<${text}>`).join(""));
      }
    });
    fc.assert(property, tries(27));
  });

  test("shows a ? that only cron would get, and copies no token", async () => {
    const { box, table } = setUp({ open: { run: 'test -n "$GH_TOKEN" && echo 7', read: "number" } });
    const { code, stdout } = await box.run(["cron", "install"], { env: { GH_TOKEN: "s3cret" } });
    expect({ code, stdout }).toEqual({
      code: 0,
      stdout: expect.stringContaining('Only under cron is there a "?" for open'),
    });
    expect(String(table.bytes())).not.toContain("s3cret");
  });

  test("keeps only the folders that are needed from a PATH too long for cron", async () => {
    const { box, table } = setUp({ open: { run: "my-count | cat", read: "number" } });
    const folders = Array.from({ length: 20 }, (_, index) => box.path(`${"unused".repeat(8)}${index}`));
    for (const folder of folders) mkdirSync(folder);
    box.write("tools/my-count", "#!/bin/sh\necho 7\n", { mode: 0o755 });
    await box.run(["cron", "install"], { env: { PATH: [".", ...folders, box.path("tools"), box.env.PATH].join(":") } });
    expect(table.line("heartbeat")).not.toMatch(/unused|PATH=\.:/);
    await fire(box, table.line("heartbeat"));
    expect(box.ticks()[0].open).toBe(7);
  });

  test.each([
    [10, "*/10"],
    [45, "*/30"],
  ])("runs revive at least as often as a manifest's %i minutes", async (tick_minutes, field) => {
    const { box, cron, table } = setUp({ revive: { manifests: ["~/plan.json"] } });
    const roles = [
      { role: "lead", kind: "coordinator", branch: "main", worktree: box.home, brief: "Go on.", items: [] },
    ];
    box.write("plan.json", { revival: "r", campaign: "7", not_before: "2026-08-28T07:00Z", tick_minutes, roles });
    await cron("install");
    expect(table.line("revive").split(" ")[0]).toBe(field);
  });

  test.each(["7m", "90s", "30s", "90m", "5h", "2d"])("refuses a cadence of %s", async (every) => {
    const { cron, table } = setUp({ every });
    expect(await cron("install")).toMatchObject({ code: 64, stderr: expect.stringContaining("cannot run evenly") });
    expect(table.writes()).toBe(0);
  });

  test("refuses a launcher in npx's cache, a line break in a path, and a journal that cannot be written", async () => {
    const { box, cron, table } = setUp({ journal: "~" });
    const npx = await installCopy(box, ".npm/_npx/1f2e/node_modules/quietgap")(["cron", "install"]);
    expect(npx).toMatchObject({ code: 64, stderr: expect.stringContaining("npx") });
    expect((await cron("install", "--config", box.write("a\nb.json", {}))).code).toBe(64);
    expect(await cron("install")).toMatchObject({
      code: 3,
      stderr: expect.stringContaining(`cannot write ${box.home}`),
    });
    expect(table.writes()).toBe(0);
  });

  test("passes on crontab's refusal of the new table", async () => {
    const { box, cron } = setUp();
    box.standIn("crontab", '[ "$1" = -l ] || { echo "disk full" >&2; exit 1; }');
    expect(await cron("install")).toMatchObject({ code: 3, stdout: "", stderr: expect.stringContaining("disk full") });
  });
});

test.each([
  "echo 'You (ada) are not allowed to use this program' >&2; exit 1",
  `echo "crontab: can't change directory to '/var/spool/cron': No such file or directory" >&2; exit 1`,
  "exit 1",
  "echo '@daily half'; kill -9 $$",
])("when `crontab -l` fails with %j, every cron command exits 3 and writes nothing", async (failure) => {
  const { box, cron } = setUp();
  box.standIn("crontab", `[ "$1" = -l ] || touch ${box.path("written")}\n${failure}`);
  for (const command of ["install", "status", "remove"]) expect((await cron(command)).code).toBe(3);
  expect(existsSync(box.path("written"))).toBe(false);
});

describe("cron remove", () => {
  test.each([
    ["in another encoding", THEIRS],
    ["with no last newline", Buffer.from("@daily a\n@hourly b")],
    [
      "with one of our lines commented out",
      Buffer.from("#*/5 * * * * node q heartbeat # quietgap:heartbeat:0123abcd\n"),
    ],
  ])("gives back every byte of a crontab %s", async (_, theirs) => {
    const { cron, table } = setUp({}, theirs);
    await cron("install");
    expect(table.line("revive")).toMatch(/^\*\/20 /);
    expect((await cron("remove", "--all")).stdout).toContain("Removed 2 entries");
    expect(table.bytes()).toEqual(theirs);
  });

  test("takes only one config's lines, even when that config is gone", async () => {
    const { box, cron, table } = setUp();
    await cron("install");
    const first = table.bytes();
    const other = box.write("other.json", { source: STEADY });
    await cron("install", "--config", other);
    rmSync(other);
    expect(JSON.parse((await cron("remove", "--json", "--config", other)).stdout)).toEqual({ removed: 2, left: 2 });
    expect(table.bytes()).toEqual(first);
  });

  test("with nothing to remove, writes nothing", async () => {
    const { cron, table } = setUp();
    expect((await cron("remove")).code).toBe(0);
    expect(table.writes()).toBe(0);
  });
});

describe("cron status", () => {
  const saying = (code, pattern) => ({ code, stdout: expect.stringMatching(pattern) });

  test("follows a schedule from unarmed, through waiting and arriving, to overdue", async () => {
    const { box, cron, table } = setUp();
    expect(await cron("status")).toMatchObject(saying(1, /not armed/));
    await cron("install");
    expect(await cron("status")).toMatchObject(saying(0, /is armed.*not due yet.*would record.*1 alive/s));
    utimesSync(box.path(".local/state/quietgap/.heartbeat.ndjson.armed"), 1, 1);
    expect(await cron("status")).toMatchObject(saying(1, /not arriving; none is on record/));
    await fire(box, table.line("heartbeat"));
    expect(JSON.parse((await cron("status", "--json")).stdout)).toMatchObject({
      armed: true,
      ticks: "arriving",
      problems: [],
    });
    expect(box.ticks()).toHaveLength(1);
    writeJournal(box, [[60]]);
    expect(await cron("status")).toMatchObject(saying(1, /not arriving; the last was 1h ago/));
  });

  test("notices a launcher that is gone", async () => {
    const { box, cron } = setUp();
    await installCopy(box, "old")(["cron", "install"]);
    rmSync(box.path("old"), { recursive: true });
    expect(await cron("status")).toMatchObject(saying(1, /old\/bin\/quietgap.cjs no longer exists/));
  });

  test("notices a changed cadence, a missing entry, and a probe that fails under the installed line", async () => {
    const { box, cron, table } = setUp();
    await cron("install");
    box.write("table", `${table.line("heartbeat")}\n`);
    box.configure({ source: STEADY, every: "10m", open: { run: "echo $COUNT", read: "number" } });
    const result = await box.run(["cron", "status"], { env: { COUNT: "7" } });
    expect(result).toMatchObject(saying(1, /run every 10m.*revive entry is missing.*say "\?" for open/s));
  });
});
