import { randomUUID } from "node:crypto";
import { appendFileSync } from "node:fs";
import fc from "fast-check";
import { afterEach, expect, test, vi } from "vitest";
import { analyze } from "../../src/app/analyze.js";
import { mayOweMessage } from "../../src/app/notify/glance.js";
import { notifyIfOwed } from "../../src/app/notify/notifier.js";
import { resolveConfig } from "../../src/config/load.js";
import { tries } from "../support/fuzz.js";
import { inbox } from "../support/inbox.js";
import { STEADY } from "../support/recording.js";
import { sandbox } from "../support/sandbox.js";

const [STEP, AFTER] = [5 * 60_000, 10 * 60_000];
afterEach(() => void vi.useRealTimers());

/** What a fleet can be doing, as a tick has it. A host that sleeps makes none. */
const PHASES = {
  busy: (now) => ({ sessions: ["w1"], busy: ["w1"], about: { w1: { progress: now } } }),
  moving: (now) => ({ sessions: ["w1"], busy: [], about: { w1: { progress: now } } }),
  hung: () => ({ sessions: ["w1"], busy: [], about: { w1: { progress: 0 } } }),
  dead: () => ({ sessions: [], busy: [] }),
  unknown: () => ({ sessions: "?", busy: "?" }),
  asleep: () => undefined,
};

const spell = fc.tuple(fc.constantFrom(...Object.keys(PHASES)), fc.constantFrom(1, 2, 3, 8));
const stories = fc
  .array(spell, { minLength: 6, maxLength: 10 })
  .map((spells) => [["busy", 3], ...spells, ["busy", 3]].flatMap(([phase, count]) => Array(count).fill(phase)));

/** Records a story tick by tick, as the recorder would. Gives each message with its time, and the report's gaps. */
async function live(story, box, hook) {
  const journal = box.write(`${randomUUID()}/heartbeat.ndjson`, "");
  const config = resolveConfig({ host: "ada", source: STEADY, journal, notify: { url: hook.url } }, box.home);
  const [sent, busyAt] = [[], []];
  for (const [step, phase] of story.entries()) {
    const now = Date.UTC(2026, 7, 28) + step * STEP;
    const fields = PHASES[phase](now);
    if (!fields) continue;
    if (phase === "busy") busyAt.push(now);
    vi.setSystemTime(now);
    const at = new Date(now).toISOString();
    const tick = { at, bridge: "up", ...fields, open: 3, host: "ada", fleet: "default", every: 300 };
    appendFileSync(journal, `${JSON.stringify(tick)}\n`);
    if (mayOweMessage(config, tick)) await notifyIfOwed(config, config.notify);
    for (const { event } of hook.messages.splice(0)) sent.push({ event, at: now });
  }
  return { sent, busyAt, gaps: (await analyze({ files: [journal] })).gaps };
}

test("whatever a fleet goes through, no gap is told twice, none is over unheard of, and no alarm is left standing", async () => {
  const [box, hook] = [sandbox(), await inbox()];
  const property = fc.asyncProperty(stories, async (story) => {
    const { sent, busyAt, gaps } = await live(story, box, hook);
    for (const { from, backAt, durationMs } of gaps) {
      const during = sent.filter(({ at }) => at > from && at < backAt).map(({ event }) => event);
      expect([[], ["stopped"]]).toContainEqual(during);
      const workingAgain = busyAt.find((at) => at >= backAt);
      if (durationMs >= AFTER) expect(sent.filter(({ at }) => at >= from && at <= workingAgain)).not.toEqual([]);
    }
    expect(sent.at(-1)?.event).not.toBe("stopped");
  });
  await fc.assert(property, tries(14));
});
