import { describe, expect, test } from "vitest";
import { argus, claude, pairsIn, reportOn, runOn, second } from "../support/logs.js";

const { kick, exit, crash, start, line } = argus;

describe("argus kicks", () => {
  test("one kick with its exit, then eight crashes, is one pair", async () => {
    const report = await reportOn([kick(0), exit(1), [2, 3, 4, 5, 6, 7, 8, 9].map((at) => crash(at))]);
    const answer = { at: second(1), status: "exit status 143", file: "input.log", line: 2 };
    expect(report.kicks).toMatchObject([{ session: "1", name: "video", group: "docs", at: second(0), exit: answer }]);
    expect(report.exits.map(({ kind }) => kind)).toEqual(Array(8).fill("crashed"));
  });

  test.each([
    ["a new start, and an exit two hours later", [kick(0), start(5), exit(7200)], [[1, null]]],
    ["a new start, and an exit soon after", [kick(0), start(5), exit(10)], [[1, null]]],
    ["the end of the log", [start(0), kick(10)], [[2, null]]],
    ["an exit logged just before", [exit(0), kick(1.5)], [[2, 1]]],
    ["an exit too long before", [exit(0), kick(2.5)], [[2, null]]],
    ["a nearer exit after than before", [exit(0), kick(1.5), exit(1.7)], [[2, 3]]],
    ["an exit after 31 s", [kick(0), exit(31)], [[1, null]]],
    ["a crash", [kick(0), crash(1)], [[1, null]]],
    ["a stop with no restart pending", [kick(0), exit(1, "1", 'stopped=true err="" pending=false')], [[1, null]]],
    ["a lost stream", [kick(0), exit(1, "1", 'stopped=true err="" streamLost=true')], [[1, null]]],
    ["a clean exit", [kick(0), exit(1, "1", "stopped=true err=<nil>")], [[1, 2]]],
    [
      "a second kick and one exit",
      [kick(0), kick(10), exit(11)],
      [
        [1, null],
        [2, 3],
      ],
    ],
    [
      "an exit whose id differs only past 2^53",
      [kick(0, "1792340000123456001"), exit(1, "1792340000123456002")],
      [[1, null]],
    ],
  ])("a kick with %s", async (_, lines, pairs) => {
    expect(pairsIn(await reportOn(lines))).toEqual(pairs);
  });

  test("--within moves the limit", async () => {
    expect(pairsIn(await reportOn([kick(0), exit(45)], ["--within", "1m"]))).toEqual([[1, 2]]);
  });

  test("an unconfirmed kick is not called harmless, and supervisor.log settles it", async () => {
    expect((await reportOn([kick(0)])).unknowns.join()).toContain("supervisor.log may settle it");
    const supervised = line(
      1,
      '"supervisor session exited" task=1 stopped=true err="signal: terminated" lastOutputBytes=1',
    );
    const { kicks } = await reportOn({ "daemon.log": [kick(0)], "supervisor.log": [supervised] });
    expect(kicks).toMatchObject([{ exit: { file: "supervisor.log", status: "signal: terminated" } }]);
  });

  test("an exit counts once, however many lines repeat it", async () => {
    const own = 'pid=50 stopped=true err="exit status 143"';
    const echoes = [
      '"session exited, closing stream clients" task=1',
      '"stream: session exited" task=1',
      '"runner: process exited" task=1',
    ];
    const report = await reportOn({
      "daemon.log": [kick(0), exit(1.1, "1", own), echoes.map((echo) => line(1.2, echo)), exit(14, "1", own)],
      "supervisor.log": [
        line(1, '"supervisor session exited" task=1 stopped=true err="exit status 143" lastOutputBytes=1'),
        start(1.05),
      ],
    });
    expect(report.pairing).toMatchObject({ kicks: 1, paired: 1 });
    expect(report.exits).toEqual([]);
  });

  test("only kicked_stuck is a kick, and deliberate stops stand apart from crashes", async () => {
    const others = ["restarted_dead", "skipped_busy", "kicked_stuck_later"].map((outcome) =>
      kick(0, "1", "video", outcome),
    );
    const { pairing } = await reportOn([
      others,
      line(5, "rpc.StopSession task=1"),
      exit(5),
      crash(9, "2"),
      exit(9, "3", 'stopped=false err=""'),
    ]);
    expect(pairing).toMatchObject({ kicks: 0, exits: { stopped: 1, crashed: 1, ended: 1 } });
  });

  test("a prompt that quotes a kick is no kick, and is never printed", async () => {
    const prompt = line(1, `runner.Start cmd=${JSON.stringify(`private words ${kick(0)}`)} dir=/w`);
    const { stdout } = await runOn([start(0), prompt], ["--json"]);
    expect(JSON.parse(stdout).kicks).toEqual([]);
    expect(stdout).not.toContain("private");
  });

  test("the user's own patterns do not see a prompt either", async () => {
    const prompt = line(1, 'runner.Start cmd="it died of private words"');
    const report = await reportOn(
      [start(0), prompt, line(2, '"it died of old age"')],
      ["--kick", "poke", "--exit", "died of (?<status>[a-z ]+)"],
    );
    expect(report.exits).toMatchObject([{ status: "old age" }]);
    expect(report.unknowns.join()).toContain("Whether there were kicks");
  });

  test("a message to the worker just after its kick is counted, and one to another worker is not", async () => {
    const send = (at, role) => line(at, `"[hera] send ok" msg_id=1 from_role=coord to_role=${role}`);
    const { kicks } = await reportOn([
      kick(0),
      send(0.01, "video"),
      kick(100),
      send(100.01, "audio"),
      send(130, "video"),
    ]);
    expect(kicks.map(({ withMessage }) => withMessage)).toEqual([true, false]);
  });

  test("Go's quoting is undone, and an exit takes its name from the line that bound it", async () => {
    const bound = line(0, String.raw`"[hera] spawn_worker ok" orch="my docs" role="a\x1b\"b" binding_id=1 task_id=1`);
    expect((await reportOn([bound, crash(5)])).exits).toMatchObject([{ name: 'a\x1b"b', group: "my docs" }]);
  });

  test("the old grammar is read beside the new, and its prompts over many lines are not", async () => {
    const report = await reportOn([
      "2026/08/27 23:50:00 daemon listening on /Users/synthetic/.argus/daemon.sock (pid 4120)",
      "2026/08/27 23:50:40 runner.Start: task=9 cmd=[sh -c claude 'Explain this:",
      "2026/08/27 23:40:00 session exited: task=5 stopped=false err=exit status 2 lastOutput=1 bytes",
      "please'] dir=/w",
      "2026/08/27 23:50:40 runner.Start: OK task=9 pid=4188",
      "2026/08/27 23:55:07 session exited: task=9 stopped=true err=exit status 143 lastOutput=5120 bytes",
      "2026/08/27 23:55:07 session exited: task=9 closing 1 stream clients",
      kick(0),
      exit(1),
    ]);
    expect(report.exits).toMatchObject([{ session: "9", status: "exit status 143", kind: "stopped", line: 6 }]);
    expect(pairsIn(report)).toEqual([[8, 9]]);
  });

  test("chance explains many pairs where sessions exit all the time", async () => {
    const storm = Array.from({ length: 200 }, (_, index) => exit(10 * index));
    const kicks = Array.from({ length: 10 }, (_, index) => kick(200 * index + 5));
    const { pairing } = await reportOn([...storm, ...kicks].sort());
    expect(pairing.paired).toBe(10);
    expect(pairing.byChance).toBeGreaterThan(9);
  });
});

describe("Claude Code retirements", () => {
  const { bg } = claude;

  test("pair though they interleave, ids recur and `settled` repeats", async () => {
    const report = await reportOn([
      bg(0, "retire a1: idle-prompt, idle 61m, worker 2.1.300 (daemon 2.1.301)"),
      bg(0, "retire b2: settled, idle 8h"),
      bg(0.01, "settled b2 (done)"),
      bg(0.01, "settled a1 (done)"),
      bg(0.02, "settled a1 (done)"),
      bg(1, "low memory (512 MB) before spawning c3"),
      bg(2, "claimed-spare a1 (shell)"),
      bg(3, "settled a1 (killed)"),
    ]);
    expect(pairsIn(report)).toEqual([
      [1, 4],
      [2, 3],
    ]);
    expect(report.kicks.map(({ routine }) => routine)).toEqual([false, true]);
    expect(report.exits).toMatchObject([{ line: 8, status: "killed", kind: "unclear" }]);
  });

  test("are not needed for an exit to count: a respawn leaves no line", async () => {
    const { exits } = await reportOn([
      bg(5, "settled a1 (crashed): exit 1"),
      bg(25, "settled a1 (killed)"),
      bg(45, "settled a1 (done)"),
    ]);
    expect(exits.map(({ kind }) => kind)).toEqual(["crashed", "unclear", "ended"]);
  });

  test.each([
    [0, "settled"],
    [0, "stale-spare"],
    [0, "empty-idle"],
    [1, "idle-prompt"],
  ])("make --check exit %i for the cause %s", async (code, cause) => {
    expect(
      (await runOn([bg(0, `retire a1: ${cause}, idle 61m`), bg(0.01, "settled a1 (done)")], ["--check"])).code,
    ).toBe(code);
  });
});

describe("any other dated log", () => {
  test.each([
    [
      "plain text",
      (at, text) => `${second(at)} ${text}`,
      ["revive task=7 outcome=kicked_stuck", "session exited task=7"],
    ],
    [
      "logfmt",
      (at, text) => `time=${second(at)} level=info ${text}`,
      ["msg=revive task_id=7 outcome=kicked_stuck", 'msg="session exited" session=7'],
    ],
    [
      "JSON lines",
      (at, fields) => JSON.stringify({ ts: second(at), ...fields }),
      [
        { outcome: "kicked_stuck", task: 7 },
        { msg: "session exited", task: "7" },
      ],
    ],
  ])("in %s pairs by the default rules", async (_, write, [kicked, exited]) => {
    const report = await reportOn([write(0, kicked), write(1, exited)]);
    expect(report.kicks).toMatchObject([{ session: "7", exit: { line: 2 } }]);
    expect(report.inputs).toMatchObject([{ format: "dated", rules: { kick: 1, exit: 1 } }]);
  });

  test("takes no kick from a quoted prompt", async () => {
    const quoted = "see task=7 outcome=kicked_stuck and session exited";
    const report = await reportOn([
      `${second(0)} msg=launch cmd="${quoted}"`,
      JSON.stringify({ ts: second(1), prompt: quoted }),
    ]);
    expect(report).toMatchObject({ kicks: [], exits: [] });
  });

  test("with no key pairs by time alone, and says so", async () => {
    const report = await reportOn(
      [0, 0.5]
        .map((at) => `${second(at)} outcome=kicked_stuck`)
        .concat([1, 2, 500].map((at) => `${second(at)} session exited`)),
    );
    expect(report.pairing).toMatchObject({ kicks: 2, paired: 2, exits: { unclear: 1 } });
    expect(report.notes.join()).toContain("paired by time alone");
  });

  test("pairs by the user's patterns, and says which matched nothing", async () => {
    const lines = ["restarting wéb", "wéb died with 143", "db died with 1"].map(
      (text, at) => `[${second(at)}] ${text}`,
    );
    const flags = [
      "--kick",
      "restarting (?<session>\\S+)",
      "--exit",
      "(?<session>\\S+) died with (?<status>\\d+)",
      "--start",
      "up (?<session>.+)",
    ];
    expect(await reportOn(lines, flags)).toMatchObject({
      kicks: [{ session: "wéb", exit: { status: "143" } }],
      exits: [{ session: "db" }],
    });
    expect((await runOn(lines, flags, { env: { COLUMNS: "160" } })).stdout).toContain(
      "kick 1, exit 2; no line matched: start",
    );
  });

  test("in which no rule matched never reads as a clean bill", async () => {
    const { pairing, notes } = await reportOn([`${second(0)} hello`, `${second(1)} world`]);
    expect(pairing.notKnown).toEqual(["kicks", "exits"]);
    expect(notes.join()).toMatch(/unknown, not absent.*--kick/);
  });

  test.each([
    [["--start", "a"], "needs --kick or --exit"],
    [["--kick", "(", "--exit", "b"], "Invalid regular expression"],
    [["--kick", "(?<session>a)", "--exit", "b"], "every pattern"],
  ])("refuses the patterns %j", async (flags, message) => {
    expect(await runOn([`${second(0)} a`], flags)).toMatchObject({
      code: 64,
      stderr: expect.stringContaining(message),
    });
  });
});
