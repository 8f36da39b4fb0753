import { findOutsiders } from "../../fleet/measure.js";
import type { Role } from "../../model/manifest.js";
import type { Observation } from "../../model/observation.js";
import { type Attempt, Halt, pass } from "./attempt.js";
import { describeSession, findRole, type Presence } from "./presence.js";

export type RollCall = { role: Role; presence: Presence }[];

/** Passes only when the coordinator is proven absent and its worktree is free. */
export async function checkCoordinator(attempt: Attempt, { roster }: Observation): Promise<RollCall> {
  const { config, manifest, decision } = attempt;
  const { coordinator } = manifest;
  const cannotTell = (reason: string, why: string) =>
    new Halt("coordinator", "unreadable", reason, `cannot tell if ${coordinator.role} is alive: ${why}`);
  if (!roster.known) throw cannotTell("roster unreadable", roster.why);

  const outsiders = await findOutsiders(config);
  const sessions = outsiders.known ? [...roster.value, ...outsiders.value] : roster.value;
  const presence = findRole(coordinator, manifest, sessions);
  if (presence.state !== "present" && !outsiders.known) throw cannotTell("roster unreadable", outsiders.why);
  if (presence.state === "unknown") throw cannotTell("sessions unidentified", presence.why);

  const rollCall = manifest.roles.map((role) => ({ role, presence: findRole(role, manifest, sessions) }));
  decision.absent = rollCall.filter(({ presence }) => presence.state === "absent").map(({ role }) => role.role);
  if (presence.state === "present") throw leaveAlone(describeSession(presence.session), rollCall);
  if (presence.occupants.length > 0) {
    const others = presence.occupants.map(describeSession).join(", ");
    const says = `${coordinator.role} is absent, but ${coordinator.worktree} is in use by ${others}`;
    throw new Halt("coordinator", "findings", "worktree in use", says);
  }
  pass(attempt, "coordinator", `${coordinator.role} is absent`);
  return rollCall;
}

function leaveAlone(coordinator: string, rollCall: RollCall): Halt {
  const missing = rollCall.flatMap(({ role: { kind, role }, presence }) => {
    if (presence.state === "present") return [];
    return presence.state === "absent" ? `${kind} ${role} is absent` : `${kind} ${role} is unknown: ${presence.why}`;
  });
  const workers = rollCall.filter(({ role }) => role.kind === "worker").map(({ presence }) => presence.state);
  const outcome = workers.includes("unknown") ? "unreadable" : workers.includes("absent") ? "findings" : "ok";
  const says = [`${coordinator} is alive`, ...missing].join("; ");
  return new Halt("coordinator", outcome, "coordinator alive", says, "left-alone");
}
