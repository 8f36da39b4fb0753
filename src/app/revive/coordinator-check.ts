import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { findOutsiders } from "../../fleet/measure.js";
import type { Manifest, Role } from "../../model/manifest.js";
import type { Observation, Session } from "../../model/observation.js";
import { realPath } from "../../system/same-file.js";
import { type Attempt, pass, Veto } from "./attempt.js";

export type RollCall = { role: Role; attendance: Attendance }[];

/** Passes only when the coordinator is proven absent and its worktree is free. */
export async function checkCoordinator(attempt: Attempt, { roster }: Observation): Promise<RollCall> {
  const { config, manifest, decision } = attempt;
  const { coordinator } = manifest;
  const cannotTell = (reason: string, why: string) =>
    new Veto("coordinator", "unreadable", reason, `cannot tell if ${coordinator.role} is alive: ${why}`);
  if (!roster.known) throw cannotTell("roster unreadable", roster.why);

  const outsiders = await findOutsiders(config);
  const sessions = outsiders.known ? [...roster.value, ...outsiders.value] : roster.value;
  const attendance = findRole(coordinator, manifest, sessions);
  if (attendance.state !== "present" && !outsiders.known) throw cannotTell("roster unreadable", outsiders.why);
  if (attendance.state === "unknown") throw cannotTell("sessions unidentified", attendance.why);

  const rollCall = manifest.roles.map((role) => ({ role, attendance: findRole(role, manifest, sessions) }));
  decision.absent = rollCall.filter(({ attendance }) => attendance.state === "absent").map(({ role }) => role.role);
  if (attendance.state === "present") throw leaveAlone(describeSession(attendance.session), rollCall);
  if (attendance.occupants.length > 0) {
    const others = attendance.occupants.map(describeSession).join(", ");
    const says = `${coordinator.role} is absent, but ${coordinator.worktree} is in use by ${others}`;
    throw new Veto("coordinator", "findings", "worktree in use", says);
  }
  pass(attempt, "coordinator", `${coordinator.role} is absent`);
  return rollCall;
}

function leaveAlone(coordinator: string, rollCall: RollCall): Veto {
  const missing = rollCall.flatMap(({ role: { kind, role }, attendance }) => {
    if (attendance.state === "present") return [];
    return attendance.state === "absent"
      ? `${kind} ${role} is absent`
      : `${kind} ${role} is unknown: ${attendance.why}`;
  });
  const workers = rollCall.filter(({ role }) => role.kind === "worker").map(({ attendance }) => attendance.state);
  const outcome = workers.includes("unknown") ? "unreadable" : workers.includes("absent") ? "findings" : "ok";
  const says = [`${coordinator} is alive`, ...missing].join("; ");
  return new Veto("coordinator", outcome, "coordinator alive", says, "left-alone");
}

export type Attendance =
  | { state: "present"; session: Session }
  | { state: "unknown"; why: string }
  /** `occupants` are the other live sessions in the role's worktree. */
  | { state: "absent"; occupants: Session[] };

export const describeSession = ({ id, name }: Session): string => (name === undefined ? id : `${name} (${id})`);

/** Looks for a role among the sessions. What a session says of its own state plays no part. */
export function findRole({ role, worktree }: Role, { roles }: Manifest, sessions: Session[]): Attendance {
  const worktrees = new Set(roles.map((other) => realPath(other.worktree)));
  const isHere = ({ cwd }: Session) => cwd !== undefined && isInWorktree(cwd, worktree, worktrees);
  const isTheRole = (session: Session) => session.name === role && (session.cwd === undefined || isHere(session));
  const isAnonymous = ({ name, cwd }: Session) => name === undefined && cwd === undefined;

  const live = sessions.filter(({ state }) => state === "alive");
  const unchecked = sessions.filter(({ state }) => state === "unchecked");
  const session = live.find(isTheRole);
  if (session) return { state: "present", session };
  const anonymous = live.find(isAnonymous);
  if (anonymous) return { state: "unknown", why: `the live session ${anonymous.id} has no name and no folder` };
  const doubt = unchecked.find((session) => isTheRole(session) || isHere(session) || isAnonymous(session));
  if (doubt?.state === "unchecked")
    return { state: "unknown", why: `${describeSession(doubt)} could not be checked: ${doubt.why}` };
  return { state: "absent", occupants: live.filter(isHere) };
}

function nearestFolder(start: string, wanted: (folder: string) => boolean): string | undefined {
  for (let folder = start; ; folder = dirname(folder)) {
    if (wanted(folder)) return folder;
    if (folder === dirname(folder)) return undefined;
  }
}

const isCheckout = (folder: string) => existsSync(join(folder, ".git"));

export const repositoryOf = (file: string): string | undefined => nearestFolder(dirname(realPath(file)), isCheckout);

/**
 * Whether `cwd` is the worktree or a folder of it. Worktrees are often kept inside the main checkout,
 * so a checkout on the way up, or one of the `others`, is a place of its own. A submodule is such a place too.
 */
function isInWorktree(cwd: string, worktree: string, others: ReadonlySet<string>): boolean {
  const root = realPath(worktree);
  return nearestFolder(realPath(cwd), (folder) => folder === root || others.has(folder) || isCheckout(folder)) === root;
}
