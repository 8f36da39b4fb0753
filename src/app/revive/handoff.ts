import { KINDS, type Manifest } from "../../model/manifest.js";
import type { Standing } from "../../model/status.js";
import type { Measured } from "../../util/measured.js";
import { plural, printable } from "../../util/text.js";
import { ClockFace, formatInstant } from "../../util/time.js";
import type { Tips } from "./campaign-checks.js";
import type { RollCall } from "./coordinator-check.js";

// Linux passes no argument over 128 KiB.
const LARGEST_BYTES = 100_000;

export interface HandoffFacts {
  now: number;
  file: string;
  manifest: Manifest;
  standing: Measured<Standing>;
  open: number;
  tips: Tips;
  rollCall: RollCall;
  /** The latest launches after which neither the open count nor a tip changed. */
  fruitless: number;
}

/** The first prompt of a relaunched coordinator. What could not be measured is said to be unknown. */
export function writeHandoff(facts: HandoffFacts): string {
  const { file } = facts;
  const whole = compose(facts, roleLines(facts), briefOf(facts));
  if (Buffer.byteLength(whole) <= LARGEST_BYTES) return whole;
  const pointer = (what: string) => `Too long to pass here: read ${what} in ${file}.`;
  const withoutBrief = compose(facts, roleLines(facts), pointer("your brief"));
  if (Buffer.byteLength(withoutBrief) <= LARGEST_BYTES) return withoutBrief;
  return compose(facts, [pointer("the roles and their items")], pointer("your brief"));
}

const namesAKind = (brief: string) => KINDS.some((kind) => kind === brief.trim().toLowerCase());

// A plan may give a kind's name for a brief, which tells a new session nothing.
function briefOf({ file, manifest: { coordinator } }: HandoffFacts): string {
  if (!namesAKind(coordinator.brief)) return coordinator.brief;
  return (
    `The plan's brief for you is only the word "${coordinator.brief.trim()}". Follow the repository's instructions ` +
    `for that kind of session, if it has any. Otherwise read ${printable(file)}, find out which items are still open, ` +
    "start each absent role that has open items in its own worktree, and see those items through until they have landed."
  );
}

function compose(facts: HandoffFacts, roles: string[], brief: string): string {
  const { now, file, manifest, standing, open } = facts;
  const { role, worktree, branch } = manifest.coordinator;
  const section = (title: string, points: string[]) =>
    [`## ${title}`, ...points.map((point) => `- ${printable(point)}`)].join("\n");
  return [
    `You are ${role}, the coordinator of campaign ${manifest.campaign}. No such session was alive, so quietgap ` +
      `started you at ${formatInstant(now)}. The facts below were measured then.`,
    section("Task and outcome", [
      `Carry the campaign on from where it stopped. Its plan is ${file}.`,
      "You are done when the campaign has no open items.",
    ]),
    section("Current context", [describeQuiet(standing), `The campaign has ${plural(open, "open item")}.`, ...roles]),
    section("Open questions and risks", risks(facts)),
    section("What you may edit", [
      `Your own worktree, ${worktree}, on branch ${branch}.`,
      "The other roles' worktrees and branches are theirs: read them, and change them only as the brief allows.",
    ]),
    section("Standing rules", [
      "Only you were launched. Starting the absent roles is your decision; check first that they are still absent.",
      "An idle session is not a stuck one. Do not restart or duplicate a live session.",
      "Keep runtime state out of the plan.",
      "If you need a person, leave the question where they will find it: a session that waits can be retired.",
    ]),
    // No argument can hold a NUL.
    `## Brief\n${brief.replaceAll("\r\n", "\n").replaceAll("\0", printable("\0"))}`,
  ].join("\n\n");
}

function describeQuiet(standing: Measured<Standing>): string {
  if (!standing.known) return `When the fleet went quiet is unknown: ${standing.why}.`;
  const { gap, lastTick, state, sinceOrEarlier } = standing.value;
  if (!lastTick) return "When the fleet went quiet is unknown: the journal holds no tick.";
  if (!gap) return `The journal shows no gap yet: the fleet was ${state} at ${formatInstant(lastTick.at)}.`;
  const { lastSeen, firstQuiet } = gap;
  const verb = gap.state === "stalled" ? "stalled" : "went quiet";
  if (lastSeen !== null && firstQuiet !== null) {
    const face = new ClockFace();
    return `The fleet ${verb} between ${face.range(lastSeen, "and", firstQuiet)} (${face.zone}).`;
  }
  if (firstQuiet !== null) return `The fleet ${verb} at ${formatInstant(firstQuiet)} or earlier.`;
  if (lastSeen !== null)
    return `The fleet was last seen alive at ${formatInstant(lastSeen)}; since then it is ${gap.state}.`;
  return `When the fleet went quiet is unknown: the journal shows no life${sinceOrEarlier ? " lately" : ""}.`;
}

function roleLines({ rollCall, tips }: HandoffFacts): string[] {
  return rollCall.map(({ role: { role, kind, branch, worktree, items }, attendance }) => {
    const tip = tips.get(branch);
    const commit = tip?.known ? (tip.value ? `is at ${tip.value}` : "does not exist") : `is unknown (${tip?.why})`;
    const state = { present: "alive", absent: "absent", unknown: "not known to be alive or absent" }[attendance.state];
    const place = `Worktree ${worktree}; branch ${branch} ${commit}`;
    return `${role} (${kind}) ${kind === "coordinator" ? "was" : "is"} ${state}. ${place}; items: ${items.join(", ") || "none"}.`;
  });
}

function risks({ fruitless }: HandoffFacts): string[] {
  const earlier = `The last ${plural(fruitless, "launch", "launches")} changed neither the open count nor a branch tip.`;
  return [
    "Why the last coordinator stopped is not known here. `quietgap analyze` shows what the records say.",
    "The worktrees may hold uncommitted or unpushed work. Look before you reset, clean or redo anything.",
    "The items listed are the plan's; some may have landed since it was written.",
    ...(fruitless > 0 ? [`${earlier} Find out what blocks the work before you repeat it.`] : []),
  ];
}
