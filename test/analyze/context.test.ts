import { appendFileSync, readdirSync, renameSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { describe, expect, test } from "vitest";
import { analyze, renderHtml, renderJson, renderMarkdown, renderNdjson, renderTerminal } from "../../src/index.js";
import { needBuild } from "../support/built.js";
import { argus, claude, minute, NOBODY, reportOn, runOn, second, text, ticks } from "../support/logs.js";
import { sandbox } from "../support/sandbox.js";

// Every log here is synthetic.
const working = (from, count) => Array.from({ length: count }, (_, step) => `${second(from + step)} INFO job ${step}`);
const FATAL = `${minute(1)} FATAL connection pool exhausted`;
const PLAIN = [...working(0, 10), FATAL, ...working(7200, 5)];
const textsOf = ({ lines }) => lines.map(({ text }) => text);

function reportWith(content, options = {}) {
  const file = sandbox().write("input.log", Array.isArray(content) ? text(content) : content);
  return analyze({ files: [file], tz: "UTC", year: 2026, context: 100, ...options });
}

async function formsOf(report) {
  needBuild();
  const terminal = renderTerminal(report, { width: 160 });
  return [terminal, renderMarkdown(report), renderHtml(report), renderJson(report), await renderNdjson(report)];
}

describe("--context", () => {
  test("quotes each cited line with those before it, and says that the report holds log text", async () => {
    const { excerpts, notes } = await reportOn(PLAIN, ["--context", "2"]);
    expect(excerpts.map(({ line }) => line)).toEqual([11, 12]);
    expect(excerpts[0].lines).toEqual([9, 10, 11].map((line) => ({ line, text: PLAIN[line - 1] })));
    expect(notes[0]).toMatch(/^This report holds log text/);
  });

  test("shows the text in every form, with each line once", async () => {
    const [terminal, markdown, page, ...data] = await formsOf(await reportWith(PLAIN, { context: 3 }));
    for (const form of [terminal, markdown, page]) {
      // The page repeats the summary's own line in its header.
      expect(form.replace(/<header>.*<\/header>/s, "").split(FATAL)).toHaveLength(2);
      expect(form).toContain("This report holds log text");
    }
    for (const form of data) expect(form).toContain(FATAL);
    expect(terminal).toContain(`\n  10  ${PLAIN[9]}\n> 11  ${FATAL}\n`);
  });

  test.each([[[]], [["--json"]], [["--context", "0"]]])("quotes nothing into a pipe with %j", async (flags) => {
    expect((await runOn(PLAIN, flags)).stdout).not.toMatch(/FATAL|holds log text/);
  });

  test.each(["-1", "101", "many"])("refuses %s", async (count) => {
    expect(await runOn(PLAIN, ["--context", count])).toMatchObject({
      code: 64,
      stderr: expect.stringMatching(/--context/),
    });
  });

  test("keeps text as text, and cuts a long line", async () => {
    const odd = `${minute(1)} <img src=x> \`\`\` \x1b]0;title\x07 \u202e ${"é".repeat(5000)}`;
    const report = await reportWith([...working(0, 10), odd, ...working(7200, 5)], { context: 1 });
    expect([...report.excerpts[0].lines[1].text]).toHaveLength(300);
    const forms = await formsOf(report);
    for (const form of forms) for (const code of ["\x1b", "\x07", "\u202e"]) expect(form).not.toContain(code);
    expect(forms[1]).toContain("````text\n");
    expect(forms[2]).not.toContain("<img");
  });

  test("gives the same lines from a file with a byte order mark, colours and CRLF", async () => {
    const saved = `\uFEFF${PLAIN.map((line) => line.replace(/INFO|FATAL/, "\x1b[31m$&\x1b[0m")).join("\r\n")}`;
    expect(textsOf((await reportWith(saved)).excerpts[0])).toEqual(PLAIN.slice(0, 11));
  });

  test("quotes the 300 lines that matter most, and says so", async () => {
    const lines = Array.from({ length: 400 }, (_, at) => argus.kick(at * at, `${at}`));
    const { excerpts, notes, headlines } = await reportOn(lines, ["--context", "1", "--min-silence", "1d"]);
    expect([excerpts.length, excerpts[0].line]).toEqual([300, headlines[0].line]);
    expect(notes[1]).toMatch(/^Only the 300 cited lines/);
  });

  test("never quotes another file that took the log's place", async () => {
    const box = sandbox();
    const file = box.write("input.log", text([...working(0, 40_000), ...working(90_000, 5)]));
    const onProgress = () => {
      renameSync(file, `${file}.1`);
      box.write("input.log", "other\n".repeat(400_000));
    };
    const { excerpts, notes } = await analyze({ files: [file], context: 1, onProgress });
    expect([excerpts, notes[0]]).toEqual([[], expect.stringContaining("could not be read again")]);
  });
});

describe("a log larger than what is kept in memory", { tags: "slow" }, () => {
  const padded = (from, count) => working(from, count).map((line) => `${line} ${"x".repeat(1000)}`);
  const make = () => [...padded(0, 36_000), `${second(36_000)} FATAL late`, ...padded(50_000, 2000)];

  test("gives the same lines as a file, a gzip and a pipe, and leaves no file behind", async () => {
    const box = sandbox();
    const content = text(make());
    box.write("big.log", content);
    box.write("big.log.gz", gzipSync(content, { level: 1 }));
    box.write("tmp/kept", "");
    const linesFrom = async (file, options = {}) => {
      const { stdout } = await box.run(["analyze", file, "--json", "--context", "50"], options);
      return JSON.parse(stdout).excerpts.map(({ lines }) => lines);
    };
    const lines = await linesFrom("big.log");
    expect([lines[0].length, lines[0].at(-1)]).toEqual([51, { line: 36_001, text: `${second(36_000)} FATAL late` }]);
    expect(await linesFrom("big.log.gz")).toEqual(lines);
    expect(await linesFrom("-", { input: content, env: { TMPDIR: box.path("tmp") } })).toEqual(lines);
    expect(readdirSync(box.path("tmp"))).toEqual(["kept"]);

    const unasked = await analyze({ files: [box.path("big.log.gz")], context: "lead" });
    expect(unasked.excerpts.map(({ lines }) => lines)).toEqual(lines.map((own) => own.slice(-4)));

    const { stdout } = await box.run(["analyze", "-", "--json", "--context", "1"], {
      input: content,
      env: { TMPDIR: box.path("none") },
    });
    expect(JSON.parse(stdout).notes[0]).toMatch(/^Some cited lines of stdin could not be read again/);
  }, 60_000);
});

describe("unasked", () => {
  test("only the leading gap of a plain log is quoted", async () => {
    const { excerpts } = await reportWith([...PLAIN, ...working(10_000, 5)], { context: "lead" });
    expect(excerpts.map(textsOf)).toEqual([PLAIN.slice(7, 11), PLAIN.slice(8, 12)]);
  });

  test.each([[{}], [{ kick: "a(?<session>1)", exit: "b(?<session>1)" }]])(
    "a daemon's log is not, with %j",
    async (options) => {
      const { gaps, excerpts } = await reportWith([argus.status(0), argus.status(9000)], {
        ...options,
        context: "lead",
      });
      expect([gaps.length, excerpts]).toEqual([1, []]);
    },
  );
});

test("that no rule matched in a plain log is only a note", async () => {
  const { summary, notes } = await reportOn(PLAIN);
  expect(summary).not.toContain("No rule");
  expect(notes).toContainEqual(expect.stringMatching(/^No rule matched/));
});

describe("private text is in no form of report", () => {
  const old = (time, message) => `2026/04/03 ${time} ${message}`;
  const syslog = (at, message) => `${minute(at).slice(0, 19)}+0000 box ${message}`;
  const record = (at, MESSAGE, fields = {}) =>
    JSON.stringify({
      ...{
        __REALTIME_TIMESTAMP: `${Date.parse(minute(at))}000`,
        _HOSTNAME: "box",
        SYSLOG_IDENTIFIER: "systemd",
        _PID: "1",
      },
      ...{ _CMDLINE: "/bin/tool PLANTED", CUSTOM: "PLANTED", MESSAGE, ...fields },
    });
  /** Each has a silence or a crash just after its private text, and the word "shown" in a line that may be quoted. */
  const LOGS = {
    "argus's prompts": [
      argus.status(0),
      argus.line(1, 'runner.Start task=1 cmd="claude \\"PLANTED\\nPLANTED\\"" dir=/PLANTED'),
      argus.line(2, '"[hera] status ok" role=shown'),
      argus.status(9000),
    ],
    "argus's prompts of April": [
      old("09:00:00", 'INFO runner.Start task=1 cmd="claude PLANTED"'),
      old("09:00:00", "INFO runner.Start: OK task=1 pid=4 dir=shown"),
      old("12:00:00", "INFO runner.Start: OK task=2 pid=5"),
    ],
    "argus's prompts of many lines": [
      "PLANTED, from a prompt that began before the rotation",
      old("09:00:00", "runner.Start: task=1 cmd=claude 'PLANTED"),
      "PLANTED",
      "",
      old("08:00:00", "runner.Start: task=7 cmd=PLANTED"),
      old("08:00:00", "runner.Start: OK task=7 pid=3 PLANTED"),
      old("09:00:00", "PLANTED"),
      old("09:20:00", "PLANTED' dir=/x"),
      old("09:00:01", "runner.Start: OK task=1 pid=4 shown"),
      old("12:00:00", "runner.Start: OK task=2 pid=5"),
    ],
    "argus's prompts in a syslog": [
      syslog(0, "systemd[1]: Started argus.service - shown."),
      syslog(1, `argus[9]: ${argus.line(60, 'runner.Start task=1 cmd="PLANTED"')}`),
      syslog(200, "cron[2]: hello"),
    ],
    "what follows a crash of Claude Code's": [
      claude.start(0),
      claude.bg(1, "spawned aaaa0001 (shown)"),
      claude.bg(2, "settled aaaa0001 (crashed): PLANTED"),
      "PLANTED too",
      claude.bg(3, "settled aaaa0002 (killed): PLANTED"),
      claude.bg(200, "settled aaaa0003 (crashed): PLANTED"),
    ],
    "transient units, and what sudo and cron ran": [
      syslog(0, "systemd[1]: Started run-u12.service - curl PLANTED."),
      syslog(1, 'systemd[1]: Started /usr/bin/agent "PLANTED'),
      '                    10:00:00 PLANTED".',
      syslog(2, "systemd[1]: Started job.service - /usr/bin/agent PLANTED."),
      syslog(3, "systemd[1]: Started [systemd-run] agent PLANTED."),
      syslog(4, "systemd[1]: Failed to start /usr/bin/agent PLANTED."),
      syslog(4, "systemd[1]: Timed out stopping /usr/bin/agent PLANTED."),
      syslog(4, "systemd[1]: /usr/bin/agent PLANTED was skipped because of an unmet condition check."),
      syslog(5, "sudo[7]:    kim : PWD=/shown ; USER=root ; ENV=A=PLANTED ; COMMAND=/bin/mysql -pPLANTED"),
      syslog(5, "sudo[7]:    kim : (command continued) PLANTED"),
      syslog(6, "sudo[8]:    kim : USER=root ; COMMAND=/bin/mysql -pPLANTED"),
      syslog(7, "CRON[9]: (root) CMD (backup PLANTED)"),
      syslog(200, "cron[2]: hello"),
    ],
    "the fields of a JSON journal": [
      record(0, "Started web.service - shown."),
      record(1, "Started /usr/bin/agent PLANTED.", { UNIT: "run-u12.service" }),
      record(2, "Started agent PLANTED.", { UNIT: "run-u13.service" }),
      record(3, [...Buffer.from("kim : COMMAND=/bin/x\nPLANTED")], { SYSLOG_IDENTIFIER: "sudo" }),
      record(4, "cut short").slice(0, -20),
      record(5, "hello", { SYSLOG_IDENTIFIER: "cron" }),
      record(200, "hello", { SYSLOG_IDENTIFIER: "cron" }),
    ],
    "secrets in a plain log": [
      ...[
        "shown password=PLANTED user=kim",
        'DB_PASSWORD: "a PLANTED b"',
        '{"api_key":"PLANTED","inner":"{\\"token\\":\\"PLANTED\\"}"}',
        "Authorization: Basic PLANTED",
        "sent Bearer PLANTED",
        "postgres://kim:PLANTED@db/app",
        "GET /x?access_token=PLANTED&y=1",
        "ran with --client-secret PLANTED",
        "key sk-ant-PLANTED0123456789",
        "posting to https://hooks.slack.com/services/PLANTED",
        'prompt="PLANTED',
        "running claude -p PLANTED",
        '{"parentUuid":null,"text":"PLANTED"}',
      ].map((message, at) => `${minute(at)} ${message}`),
      `${minute(200)} back`,
    ],
  };
  const READINGS = {
    "its own rules": {},
    "--kick": { kick: "kicked (?<session>\\d+)", exit: "died (?<session>\\d+)" },
    "--rules": { rules: { name: "own", rules: [{ kind: "kick", match: "kicked {session} now" }] } },
    "--format dated": { format: "dated" },
  };
  const cases = Object.keys(LOGS).flatMap((log) => Object.keys(READINGS).map((reading) => [log, reading]));

  test.each(cases)("%s, read by %s", async (log, reading) => {
    const report = await reportWith(LOGS[log], READINGS[reading]);
    const quoted = JSON.stringify(report.excerpts);
    expect(quoted).toContain("shown");
    expect(quoted).not.toContain("PLANTED");
    if (reading === "its own rules") for (const form of await formsOf(report)) expect(form).not.toContain("PLANTED");
  });

  test("a prompt that began in an earlier block of the file", async () => {
    const file = sandbox().write("daemon.log", text([old("09:00:00", "runner.Start: task=1 cmd=claude '")]));
    appendFileSync(file, `${old("09:00:00", "PLANTED")}\n`.repeat(25_000));
    appendFileSync(
      file,
      text([old("09:00:01", "runner.Start: OK task=1 pid=4"), old("12:00:00", "runner.Start: OK task=2 pid=5")]),
    );
    const { excerpts } = await analyze({ files: [file], context: 2 });
    expect(textsOf(excerpts[0])).toEqual([null, null, old("09:00:01", "runner.Start: OK task=1 pid=4")]);
  });

  test("a heartbeat journal's lines", async () => {
    const { excerpts, notes } = await reportWith([...ticks(0, 30), ...ticks(35, 120, NOBODY)]);
    expect([excerpts, notes[0]]).toEqual([[], expect.stringMatching(/^No text is shown of /)]);
  });
});
