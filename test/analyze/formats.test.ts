// Every log here is synthetic.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import Ajv from "ajv";
import { describe, expect, test } from "vitest";
import { jsonSchemas } from "../../src/app/json-schemas.js";
import { analyze } from "../../src/index.js";
import { FORMATS } from "../../src/logs/formats.js";
import { readFiles } from "../../src/logs/read-files.js";
import { needBuild } from "../support/built.js";
import { exampleUnder } from "../support/docs.js";
import { claude, MINUTE, pairsIn, reportOn, runOn, second, text } from "../support/logs.js";
import { PROJECT, sandbox } from "../support/sandbox.js";

const OPTIONS = {
  zone: "UTC",
  zoneIsGiven: true,
  year: 2026,
  minSilenceMs: 30 * MINUTE,
  now: Date.parse("2027-01-01"),
};

/** The format that these lines are taken for, and what each of them comes to. */
async function eventsOf(lines, options = {}) {
  const path = sandbox().write("sample.log", text(lines));
  const { inputs, logs } = await readFiles([{ path, named: true }], { ...OPTIONS, ...options });
  const { events } = logs[0];
  const found = lines.map(() => []);
  for (let row = 0; row < events.length; row++) {
    const [{ kind, cause }, session] = [events.rule(row), events.session(row)];
    if (kind !== "hint")
      found[events.line(row) - 1].push([kind, session && events.id(session), cause].filter(Boolean).join(" "));
  }
  return { format: inputs[0].format, skipped: inputs[0].skipped, events: found.map((each) => each.join(", ")) };
}

const PREFIXES = {
  "docker compose logs": "app-1  | ",
  "docker compose logs -t": "app-1  | 2026-11-02T09:00:00.123456789Z ",
  "docker logs -t": "2026-11-02T09:00:00.123456789Z ",
  "pm2 logs": "PM2        | ",
  "an older pm2 logs": "PM2: ",
  syslog: "Nov  2 09:00:00 box app[12]: ",
  "a Kubernetes node": "2026-11-02T09:00:00.123456789+01:00 stdout F ",
};
const LOGS = FORMATS.filter(({ rules }) => rules.length > 0);

describe.each(LOGS)("the sample lines of $name", ({ name, samples }) => {
  const lines = samples.map(([, line]) => line);
  const expected = { format: name, skipped: 0, events: samples.map(([event]) => event) };

  test("come to the events beside them, wherever a range begins", async () => {
    expect(await eventsOf(lines)).toEqual(expected);
    expect(await eventsOf(lines, { rangeSize: 50 })).toEqual(expected);
  });

  test.each(name === "dated" ? [] : Object.keys(PREFIXES))("are read behind the prefix of %s", async (source) => {
    expect(await eventsOf(lines.map((line) => PREFIXES[source] + line))).toEqual(expected);
  });
});

test("the help and the docs list every format, and no other", async () => {
  const names = FORMATS.map(({ name }) => name);
  const help = (await sandbox().run(["analyze", "--help"])).stdout.replace(/\s+/g, " ");
  expect(help).toContain(`${names.join(", ")}, day-first`);
  const [table] = readFileSync(join(PROJECT, "docs/formats.md"), "utf8").match(/^\| Format.*?\n\n/ms);
  const listed = [...table.matchAll(/^\|(.*?)\|/gm)].flatMap(([, cell]) => cell.match(/(?<=`)[\w-]+(?=`)/g) ?? []);
  expect(listed.sort()).toEqual(names.sort());
});

describe("--rules", () => {
  const monit = JSON.parse(exampleUnder("formats.md", "Your own format"));
  const say = (seconds, message) => `[${second(seconds)}] info : ${message}`;
  const LOG = [
    say(0, "'web' process is running with pid 7"),
    say(60, "the check 'http' failed, so 'web' trying to restart"),
    say(61, "'web' exited with 143"),
    say(90, "'db' exited with 1"),
  ];
  const withRules = (rules) => [
    "--rules",
    sandbox().write("rules.json", typeof rules === "string" ? rules : JSON.stringify(rules)),
  ];

  test("reads a log by the example in the docs, which the published schema accepts", async () => {
    const report = await reportOn(LOG, withRules(monit));
    expect(report).toMatchObject({
      inputs: [{ format: "monit", rules: { start: 1, kick: 1, exit: 2 } }],
      kicks: [{ session: "web", line: 2, exit: { line: 3, status: "143" } }],
      exits: [{ session: "db", kind: "crashed" }],
    });
    const isValid = new Ajv().compile(jsonSchemas().rules);
    expect([isValid(monit), isValid({ ...monit, rules: [{ kind: "kik", match: "x" }] })]).toEqual([true, false]);
  });

  test("is the library's option too, as an object, and reaches other threads", async () => {
    needBuild();
    const path = sandbox().write(
      "monit.log",
      text(Array.from({ length: 6000 }, (_, at) => say(at, `'w${at}' exited with 1 ${"x".repeat(200)}`))),
    );
    expect((await analyze({ files: [path], rules: monit })).exits).toHaveLength(6000);
    const { logs } = await readFiles([{ path, named: true }], { ...OPTIONS, rules: monit, threads: 2, rangeSize: 500 });
    expect(logs[0].events.sessionCount).toBe(6001);
  });

  test("takes one word for a field that begins a template", async () => {
    const rules = [
      { kind: "kick", match: "restarting {session}$" },
      { kind: "exit", match: ["{session} died", "{session} vanished"] },
    ];
    const report = await reportOn(
      [say(0, "restarting web"), say(1, "alas, web vanished today")],
      withRules({ name: "own", rules }),
    );
    expect(pairsIn(report)).toEqual([[1, 2]]);
  });

  test.each([
    [
      {
        name: "a",
        rules: [
          { kind: "kick", match: "x" },
          { kind: "boom", match: "x" },
        ],
      },
      "$.rules[1].kind",
    ],
    [{ name: "a", rules: [{ kind: "kick", match: "x {sesion}" }] }, "$.rules[0].match: {sesion} is not a field"],
    [{ name: "a", rules: [{ kind: "kick", match: "{session}" }] }, "$.rules[0].match: a template needs some fixed"],
    [{ name: "a", rules: [{ kind: "kick", match: "x {name}{session}" }] }, "$.rules[0].match: two fields"],
    [{ name: "a", rules: [{ kind: "kick", match: "x", cause: "gremlins" }] }, "$.rules[0].cause"],
    [{ name: "journal", rules: [{ kind: "kick", match: "x" }] }, "$.name: a built-in format"],
    [{ name: "a", rules: [] }, "$.rules"],
    ["{ name", "invalid rules"],
  ])("refuses %j with exit 64, and names the fault", async (rules, fault) => {
    expect(await runOn(LOG, withRules(rules))).toMatchObject({ code: 64, stderr: expect.stringContaining(fault) });
  });

  test("refuses a missing file, and other rules beside it", async () => {
    for (const flags of [
      ["--rules", "absent.json"],
      [...withRules(monit), "--format", "pm2"],
      [...withRules(monit), "--kick", "a", "--exit", "b"],
    ])
      expect((await runOn(LOG, flags)).code).toBe(64);
  });
});

describe("private text", () => {
  const unit = (seconds, message) => `${second(seconds).slice(0, 19)}+0000 box systemd[1]: ${message}`;
  const life = (at, job) => [
    unit(at, `Started ${job}.`),
    unit(at + 60, `Stopping ${job}...`),
    unit(at + 61, `Stopped ${job}.`),
  ];
  const LOGS = {
    syslog: [
      life(0, 'run-u7.service - /usr/bin/curl -H "Bearer HUSH" https://example.com'),
      life(100, '/usr/bin/agent -p "HUSH one"'),
      life(200, "nightly.service - [systemd-run] backup --password HUSH"),
      life(300, "run-r0a1b.scope - sh -c HUSH"),
      life(400, `/bin/sh -c ${"HUSH ".repeat(200)}`),
    ],
    "daemon.log": [claude.bg(0, "spawned a1 (shell)"), claude.bg(1, "settled a1 (crashed): exit 1 running HUSH")],
  };

  test("leaves a transient unit its unit's name or its program's", async () => {
    const { kicks, exits } = await reportOn(LOGS);
    expect(kicks.map(({ session, name, exit }) => [session, name, exit.line])).toEqual([
      ["run-u7.service", "/usr/bin/curl", 3],
      ["/usr/bin/agent", "/usr/bin/agent", 6],
      ["nightly.service", "backup", 9],
      ["run-r0a1b.scope", null, 12],
      ["/bin/sh", "/bin/sh", 15],
    ]);
    expect(exits).toMatchObject([{ session: "a1", status: "crashed" }]);
  });

  test.each([[[]], [["--json"]], [["--ndjson"]], [["--markdown"]], [["--session", "nobody"]]])(
    "is not printed with %j",
    async (flags) => {
      const { stdout, stderr } = await runOn(LOGS, flags);
      expect(stdout + stderr).toContain("/usr/bin/curl");
      expect(stdout + stderr).not.toContain("HUSH");
    },
  );

  test("is not in the page", async () => {
    const box = sandbox();
    await runOn(LOGS, ["--html", box.path("page.html")]);
    expect(box.read("page.html")).toContain("/usr/bin/curl");
    expect(box.read("page.html")).not.toContain("HUSH");
  });
});
