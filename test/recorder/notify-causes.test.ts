import { expect, test } from "vitest";
import { inbox } from "../support/inbox.js";
import { startProcess } from "../support/processes.js";
import { record, writeJournal } from "../support/recording.js";
import { sandbox } from "../support/sandbox.js";
import { claudeSession, LIMIT, uuid } from "../support/transcripts.js";

const onLimit = (agent, time) => [agent.work(0, 10), agent.fail(time(10), "rate_limit", LIMIT)];
const onFinish = (agent, time) => [agent.work(0, 10), agent.finish(time(10))];

/** A session in a terminal that has been idle for half an hour, with this story in its transcript. */
async function idleSession(story, open) {
  const [box, hook] = [sandbox(), await inbox()];
  const { pid, procStart } = startProcess();
  const sessionId = uuid("aaaa0001");
  const setStatus = (status, statusUpdatedAt) =>
    box.write(`.claude/sessions/${pid}.json`, {
      pid,
      procStart,
      sessionId,
      kind: "interactive",
      status,
      statusUpdatedAt,
    });
  setStatus("idle", 1);
  const config = { host: "ada", source: { type: "claude", interactive: true }, open };
  const { at, uptime, awake, ...idle } = await record(box, config);
  writeJournal(box, [[35, { ...idle, busy: idle.sessions }], ...[30, 25, 20, 15, 10, 5].map((ago) => [ago, idle])]);
  const lines = claudeSession("aaaa0001", story, { start: Date.now() - 42 * 60_000 });
  box.write(`.claude/projects/app/${sessionId}.jsonl`, `${lines.join("\n")}\n`);
  box.configure({ ...config, notify: { url: hook.url } });
  return { box, hook, resume: () => setStatus("busy", 2) };
}

test.each([
  ["with", { run: "echo 3", read: "number" }],
  ["without", undefined],
])("a usage limit is told by name, once, %s a count of open items", async (_, open) => {
  const { box, hook, resume } = await idleSession(onLimit, open);
  for (let count = 0; count < 3; count++) await record(box);
  resume();
  for (let count = 0; count < 2; count++) await record(box);
  const cause = { text: expect.stringContaining("usage limit"), gap: { cause: "usage-limit" } };
  expect(hook.messages).toMatchObject([
    { event: "stopped", ...cause },
    { event: "recovered", ...cause },
  ]);
});

test("a turn that ended is routine without a count", async () => {
  const { box, hook, resume } = await idleSession(onFinish);
  await record(box);
  resume();
  await record(box);
  expect(hook.attempts).toBe(0);
});
