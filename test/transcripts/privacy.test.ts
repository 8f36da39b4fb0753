import { expect, test } from "vitest";
import { runOn, text } from "../support/logs.js";
import { sandbox } from "../support/sandbox.js";
import { at, claudeSession, codexSession, LIMIT, uuid } from "../support/transcripts.js";

const MARKER = "PRIVATE7";
const say = () => `${MARKER} kicked exited 2026-08-28T00:00:00Z`;

function homeFullOfSecrets() {
  const box = sandbox();
  const inside = `/home/ada/app/${MARKER}`;
  const parent = claudeSession(
    "aaaaaaaa",
    (agent) => {
      agent.put({ type: "summary", summary: say(), leafUuid: uuid("aaaaaaaa") });
      agent.work(0, 10);
      agent.startJob(at(10), "b1");
      agent.endJob(at(11), "b1", "killed");
      agent.endJob(at(11), say(), "killed");
      agent.progress(at(11));
      agent.attach(at(11));
      agent.call(at(12), MARKER);
      agent.result(at(60));
      agent.retry(at(61), say());
      agent.fail(at(100), MARKER, `API Error: 500 ${say()}`, { apiErrorStatus: say(), cwd: inside });
      agent.work(200, 210);
      agent.fail(at(210), "rate_limit", `${LIMIT} ${say()}`);
      agent.work(300, 310);
      agent.finish(at(310));
    },
    { say },
  );
  const project = ".claude/projects/-home-ada-app";
  box.write(`${project}/${uuid("aaaaaaaa")}.jsonl`, text([...parent, `{"broken":"${say()}`]));
  const orphan = claudeSession("cccccccc", (agent) => agent.call(at(400)), { say, agent: "a1", cwd: inside });
  box.write(`${project}/${uuid("cccccccc")}/subagents/agent-a1.jsonl`, text(orphan));
  const rollout = codexSession(
    "bbbbbbbb",
    (agent) => [
      agent.work(0, 10),
      agent.call(at(10), MARKER),
      agent.result(at(50)),
      agent.fail(at(51), { [MARKER]: { http_status_code: MARKER } }),
    ],
    { say },
  );
  box.write(`.codex/sessions/2026/08/28/rollout-1-${uuid("bbbbbbbb")}.jsonl`, text(rollout));

  const dated = text([0, 100].map((time) => JSON.stringify({ display: say(), timestamp: at(time) })));
  const others = ["history.jsonl", "debug/latest.txt"].map((name) => `.claude/${name}`);
  others.push(
    ...["sessions-index.json", `${uuid("aaaaaaaa")}/tool-results/1.txt`, `${uuid("aaaaaaaa")}/x.jsonl`].map(
      (name) => `${project}/${name}`,
    ),
  );
  for (const name of [...others, ".codex/history.jsonl"]) box.write(name, dated);
  return { box, project };
}

test.each([
  [[]],
  [["--json"]],
  [["--ndjson"]],
  [["--markdown"]],
  [["--html", "page.html"]],
  [["--session", "aaaaaaaa"]],
  [["--context", "50"]],
  [["--context", "50", "--json"]],
  [["--session", "nobody"]],
  [["--json", "--format", "dated"]],
  [["--json", "--kick", "(?<session>\\w+) kicked", "--exit", "(?<session>\\w+) exited"]],
])("no text of a transcript, or of the files beside it, reaches a report made with %j", async (flags) => {
  const { box, project } = homeFullOfSecrets();
  for (const inputs of [["--since", "2026-08-01"], [".claude", ".codex"], [".claude/projects"], [project]]) {
    const { stdout, stderr } = await box.run(["analyze", ...inputs, ...flags]);
    const output = stdout + stderr + (flags[0] === "--html" ? box.read("page.html") : "");
    expect(output).toContain("aaaaaaaa");
    expect(output).not.toContain(MARKER);
  }
});

test.each([
  ["spread over many lines", (records) => records.map((record) => JSON.stringify(record, null, 2)).join("\n")],
  ["in one array", (records) => JSON.stringify(records)],
])("a transcript that was saved %s is refused, and not quoted as a log", async (_, reshape) => {
  for (const session of [claudeSession, codexSession]) {
    const lines = session("aaaaaaaa", (agent) => [agent.work(0, 20), agent.work(200, 220)], { say });
    const { code, stdout, stderr } = await runOn({ "a.json": reshape(lines.map(JSON.parse)) }, ["--context", "9"]);
    expect([code, stdout, stderr]).toEqual([3, "", expect.stringContaining("jq -c")]);
  }
});
