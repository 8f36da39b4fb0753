import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import zlib from "node:zlib";
import { describe, expect, test } from "vitest";
import { seededRandom } from "../../bench/generators/random.mjs";
import { transcripts } from "../../bench/generators/transcripts.mjs";
import { minute, reportOn, runOn, text } from "../support/logs.js";
import { sandbox } from "../support/sandbox.js";
import { at, claudeSession, codexSession, LIMIT, stopsIn, uuid } from "../support/transcripts.js";

const ofClaude = (fill, flags) => reportOn({ "a.jsonl": claudeSession("aaaaaaaa", fill) }, flags);
const ofCodex = (fill, options) => reportOn({ "a.jsonl": codexSession("aaaaaaaa", fill, options) });

describe("an error of Claude Code's", () => {
  test.each([
    ["authentication_failed", "API Error: 401 OAuth token has expired", "login", null],
    [undefined, "Invalid API key · Please run /login", "login", null],
    ["invalid_request", "Prompt is too long", "context-full", null],
    ["billing_error", "Credit balance is too low", "billing", null],
    ["rate_limit", LIMIT, "usage-limit", "2026-08-28T03:00:00.000Z"],
    [
      "rate_limit",
      "You've hit your session limit · resets 9:30am (Asia/Tokyo)",
      "usage-limit",
      "2026-08-28T00:30:00.000Z",
    ],
    [undefined, "Weekly limit reached · resets Nov 2, 7am (Europe/Berlin)", "usage-limit", "2026-11-02T06:00:00.000Z"],
    ["rate_limit", "You've hit your limit · resets 12am (UTC)", "usage-limit", "2026-08-29T00:00:00.000Z"],
    [
      "rate_limit",
      "You've hit your weekly limit · resets Jan 3 at 4pm (UTC)",
      "usage-limit",
      "2027-01-03T16:00:00.000Z",
    ],
    [undefined, "Weekly limit reached · resets Sep 1, 7am", "usage-limit", "2026-09-01T07:00:00.000Z"],
    [undefined, "5-hour limit reached ∙ resets 3pm", "usage-limit", "2026-08-28T15:00:00.000Z"],
    [undefined, "Claude AI usage limit reached|1787886000", "usage-limit", "2026-08-28T03:00:00.000Z"],
    [undefined, "You're out of extra usage · resets 3am (Mars/Olympus)", "usage-limit", null],
    ["rate_limit", "You've hit your monthly spend limit", "usage-limit", null],
    ["rate_limit", "API Error: Server is temporarily limiting requests", "api-error", null],
    ["rate_limit", "API Error: Request rejected (429)", "api-error", null],
    ["brand_new", "Something that no release has said yet", "api-error", null],
  ])("%s, %s: %s", async (error, wording, cause, resetAt) => {
    const { stops } = await ofClaude((agent) => {
      agent.work(0, 10);
      agent.fail(at(10), error, wording);
      agent.system(at(10.1), "turn_duration");
    });
    expect(stops).toMatchObject([{ cause, resetAt, from: minute(10), to: null, finding: true, line: 6 }]);
  });

  test("gives the reset that its line states, before the one in its words", async () => {
    const quotaLimits = { resetsAt: at(90) / 1000 };
    const { stops } = await ofClaude((agent) => agent.fail(at(0), "rate_limit", LIMIT, { quotaLimits }));
    expect(stops[0].resetAt).toBe(minute(90));
  });

  test("is one stop until a prompt gets a reply, however often it is tried", async () => {
    const report = await ofClaude((agent) => {
      agent.work(0, 10);
      for (let time = 10; time < 200; time += 10) {
        agent.prompt(at(time));
        agent.fail(at(time), "rate_limit", LIMIT);
      }
      agent.prompt(at(200), { isMeta: true, origin: { kind: "auto-continuation" } });
      agent.finish(at(201));
    });
    expect(stopsIn(report)).toEqual([
      ["usage-limit", 10, 200],
      ["finished", 201, null],
    ]);
  });

  test("is no stop when a tool's result quotes it, or a retry overcomes it", async () => {
    const report = await ofClaude((agent) => {
      agent.work(0, 10);
      agent.call(at(10));
      agent.result(at(11), { text: LIMIT, details: { isApiErrorMessage: true, error: "rate_limit" } });
      agent.retry(at(12), 529);
      agent.finish(at(13));
    });
    expect(stopsIn(report)).toEqual([["finished", 13, null]]);
  });
});

describe("a silence of Claude Code's", () => {
  test.each([
    ["question", (agent) => agent.call(at(10), "AskUserQuestion")],
    ["question", (agent) => agent.call(at(10), "ExitPlanMode")],
    ["tool-pending", (agent) => agent.call(at(10))],
    ["no-reply", (agent) => agent.prompt(at(10))],
    ["api-error", (agent) => agent.retry(at(10), 500)],
    ["interrupted", (agent) => agent.interrupt(at(10))],
    ["finished", (agent) => agent.reply(at(10), [{ type: "text", text: "synthetic" }], null)],
  ])("is put down to %s", async (cause, halt) => {
    const report = await ofClaude((agent) => {
      agent.work(0, 10);
      halt(agent);
      agent.system(at(25), "away_summary", { content: "synthetic" });
      agent.user(at(30), "<command-name>/model</command-name>");
      agent.synthetic(at(99), "No response requested.", { isApiErrorMessage: false });
      agent.work(100, 110);
      agent.finish(at(110));
    });
    expect(stopsIn(report)).toEqual([
      [cause, 10, 100],
      ["finished", 110, null],
    ]);
  });

  test("has a call pending while one of a message's several is unanswered, whatever their order", async () => {
    const stopAfter = async (answered) => {
      const report = await ofClaude((agent) => {
        agent.work(0, 20);
        agent.result(at(20), { call: "early" });
        for (const id of ["early", "slow", "quick"]) agent.call(at(20), "Read", { id, message: "one" });
        for (const call of answered) agent.result(at(21), { call });
      });
      return stopsIn(report);
    };
    expect(await stopAfter(["quick"])).toEqual([["tool-pending", 21, null]]);
    expect(await stopAfter(["quick", "slow"])).toEqual([["no-reply", 21, null]]);
  });

  test("is none while a tool reports progress", async () => {
    const report = await ofClaude((agent) => {
      agent.call(at(0));
      for (let time = 10; time < 120; time += 10) agent.progress(at(time));
      agent.result(at(120));
      agent.finish(at(121));
      agent.progress(at(125), "hook_progress");
    });
    expect(stopsIn(report)).toEqual([["finished", 121, null]]);
  });
});

describe("a rollout of Codex's", () => {
  test.each([
    ["unauthorized", "login", null],
    [{ http_connection_failed: { http_status_code: 401 } }, "login", null],
    ["context_window_exceeded", "context-full", null],
    [{ http_connection_failed: { http_status_code: 503 } }, "api-error", "HTTP 503"],
    ["brand_new", "api-error", null],
  ])("that fails with %j stops on %s", async (info, cause, detail) => {
    const { stops } = await ofCodex((agent) => {
      agent.work(0, 10);
      agent.fail(at(10), info);
    });
    expect(stops).toMatchObject([{ cause, detail, from: minute(10), to: null }]);
  });

  test("takes a limit's reset from the last full window", async () => {
    const { stops } = await ofCodex((agent) => {
      agent.work(0, 10);
      agent.limits(
        at(9),
        { used_percent: 100, resets_in_seconds: 3600 },
        { used_percent: 40, resets_at: at(9000) / 1000 },
      );
      agent.limits(at(10), null);
      agent.fail(at(10), "usage_limit_exceeded");
    });
    expect(stops).toMatchObject([{ cause: "usage-limit", resetAt: minute(69) }]);
  });

  test.each([
    ["question", (agent) => agent.call(at(10), "request_user_input")],
    ["tool-pending", (agent) => agent.call(at(10))],
    ["interrupted", (agent) => agent.interrupt(at(10))],
    ["finished", (agent) => agent.finish(at(10))],
    ["no-reply", (agent) => agent.event(at(10), "task_complete", { last_agent_message: null })],
  ])("can end on %s", async (cause, halt) => {
    const report = await ofCodex((agent) => {
      agent.work(0, 10);
      halt(agent);
    });
    expect(stopsIn(report)).toEqual([[cause, 10, null]]);
  });

  test("that is a fork does not repeat its parent's failure", async () => {
    const session = "019d7e2f-0041-7310-951c-000000000002";
    const fill = (agent) => {
      agent.prompt(at(0), { turn_id: "019d7d08-f1d2-78a1-ae52-000000000003" });
      agent.fail(at(0), "usage_limit_exceeded");
      agent.prompt(at(0), { turn_id: "019d7e2f-006a-78e0-8d88-000000000004" });
      agent.finish(at(1));
    };
    const report = await ofCodex(fill, { session, meta: { forked_from_id: uuid("bbbbbbbb") } });
    expect(stopsIn(report)).toEqual([["finished", 1, null]]);
  });
});

describe("a file as people really have it", () => {
  const lines = claudeSession("aaaaaaaa", (agent) => {
    agent.work(0, 60);
    agent.fail(at(60), "rate_limit", LIMIT);
    agent.work(300, 330);
    agent.finish(at(330));
  });
  const STOPS = [
    ["usage-limit", 60, 300],
    ["finished", 330, null],
  ];
  const changed = (index, change) => text(lines.with(index, change(lines[index])));

  test.each([
    ["with CRLF and a byte-order mark", `\uFEFF${lines.join("\r\n")}\r\n`, 0],
    ["gzipped", zlib.gzipSync(text(lines)), 0],
    ["with a line of an unknown type", changed(5, (line) => `{"type":"new","timestamp":"${minute(200)}"}\n${line}`), 0],
    ["with two records on a line", text(lines).replace(/\n(.*rate_limit)/, "$1"), 0],
    ["without the keys that chain its lines", text(lines).replace(/"parentUuid":[^,]*,"isSidechain":false,/g, ""), 0],
    ["still being written", text(lines) + lines[3].slice(0, 200), 0],
    ["with a line cut short", changed(6, (line) => line.slice(0, 100)), 1],
    ["with its first line cut", text(lines).slice(50), 1],
    ["with NULs before its error", text(lines).replace(/\n(.*rate_limit)/, "\n\0\0\0$1"), 1],
    ["with a line from the far future", changed(7, (line) => line.replace("2026-", "2099-")), 1],
    ["with a line of 3 MB", changed(2, (line) => line.replace("synthetic", "x".repeat(3e6))), 0],
  ])("%s gives the same stops", async (_, content, skipped) => {
    const report = await reportOn({ "any-name.txt": content });
    expect(stopsIn(report)).toEqual(STOPS);
    expect(report.inputs).toMatchObject([{ format: "claude-transcript", skipped }]);
    expect(report.notes.some((note) => note.includes("damaged"))).toBe(skipped > 0);
  });

  test("is read from standard input", async () => {
    const { stdout } = await sandbox().run(["analyze", "-", "--json"], { input: text(lines) });
    expect(stopsIn(JSON.parse(stdout))).toEqual(STOPS);
  });

  test("compressed with zstd is read where Node can, and otherwise named in a note", async () => {
    const box = sandbox();
    box.write(
      `codex/sessions/2026/08/28/rollout-1-${uuid("bbbbbbbb")}.jsonl`,
      text(codexSession("bbbbbbbb", (agent) => agent.finish(at(1)))),
    );
    const packed = zlib.zstdCompressSync?.(text(lines)) ?? Buffer.from("28b52ffd00", "hex");
    box.write("codex/sessions/2026/08/20/rollout-0.jsonl.zst", packed);
    const { notes, stops } = JSON.parse((await box.run(["analyze", "codex", "--json"])).stdout);
    if (zlib.zstdCompressSync) expect(stops).toHaveLength(3);
    else expect(notes).toEqual([expect.stringMatching(/rollout-0.jsonl.zst: it is compressed with zstd/)]);
  });

  test.runIf(zlib.zstdCompressSync)("whose zstd data is cut short is said to be", async () => {
    const long = claudeSession("aaaaaaaa", (agent) => agent.work(0, 5000));
    const packed = zlib.zstdCompressSync(text(long));
    const { unknowns } = await reportOn({ "a.jsonl.zst": packed.subarray(0, packed.length >> 1) });
    expect(unknowns[0]).toMatch(/^What a.jsonl.zst held after line \d+: the zstd data/);
  });

  test("that holds no turn is refused, and never given the all-clear", async () => {
    const { code, stderr } = await runOn({ "a.jsonl": ['{"type":"summary","summary":"x","leafUuid":"a"}'] });
    expect([code, stderr]).toEqual([3, expect.stringContaining("turn of an agent")]);
  });

  test("that only quotes a transcript is a log", async () => {
    const log = [0, 1, 2, 3].map((time) => `${minute(time)} fine`);
    expect((await reportOn([...log, lines[1], ...log])).inputs[0].format).toBe("dated");
  });
});

test.each(["claude", "codex"])(
  "a generated folder of %s has its known stops, on threads and in any layout",
  async (program) => {
    const box = sandbox();
    const truth = transcripts(box.path("projects"), seededRandom(3), { bytes: 8e6, program });
    const analyse = async (...flags) => {
      const report = JSON.parse((await box.run(["analyze", "projects", "--json", ...flags])).stdout);
      const stops = report.stops.map(({ session, line, cause, from, to }) => ({ session, line, cause, from, to }));
      return { files: report.inputs.length, stops, lostJobs: report.lostJobs.length };
    };
    expect(await analyse()).toEqual(truth);
    expect(await analyse("--threads", "3")).toEqual(truth);

    // With spaces between its keys, every line is parsed.
    for (const name of readdirSync(box.path("projects"), { recursive: true }).filter((path) =>
      path.endsWith(".jsonl"),
    )) {
      const path = box.path("projects", name);
      const records = readFileSync(path, "utf8").trimEnd().split("\n").map(JSON.parse);
      writeFileSync(path, text(records.map((record) => JSON.stringify(record, null, 1).replace(/\n */g, " "))));
    }
    expect(await analyse()).toEqual(truth);
  },
);
