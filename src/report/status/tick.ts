import { knownBusy, unknownProbes } from "../../domain/ticks.js";
import type { Advice, Source } from "../../model/source.js";
import { type Probe, type Tick, UNKNOWN } from "../../model/tick.js";
import { groupBy } from "../../util/collections.js";
import { formatDuration } from "../../util/duration.js";
import { formatCount } from "../../util/text.js";

const NAMED_SESSIONS = 6;

/** One fact of a status screen, with its label in a column. */
export const row = (label: string, text: string): string => `${label.padEnd(11)}${text}`;

/** Lines set off by a blank one, or nothing if there are none. */
export const paragraph = (lines: string[]): string[] => (lines.length > 0 ? ["", ...lines] : []);

export const howLongAgo = (at: number, now: number): string =>
  at > now ? `dated ${formatDuration(at - now)} ahead of this clock` : `${formatDuration(now - at)} ago`;

/** What a tick says, a line for each probe. */
export function tickLines(tick: Tick): string[] {
  const explained = (probe: Probe, value: string) =>
    row(probe, tick.why?.[probe] === undefined ? value : `${value}  (${tick.why[probe]})`);
  return [
    explained("bridge", tick.bridge),
    explained("sessions", describeSessions(tick)),
    ...(tick.unchecked ? [row("unchecked", someOf(tick.unchecked))] : []),
    explained("open", tick.open === UNKNOWN ? UNKNOWN : formatCount(tick.open)),
  ];
}

function describeSessions({ sessions, busy, about }: Tick): string {
  if (sessions === UNKNOWN) return UNKNOWN;
  if (sessions.length === 0) return "none";
  const working = Array.isArray(busy) ? `, ${formatCount(busy.length)} busy` : "";
  return `${formatCount(sessions.length)} alive${working}: ${someOf(sessions.map((id) => about?.[id]?.name ?? id))}`;
}

function someOf(names: string[]): string {
  const rest = names.length - NAMED_SESSIONS;
  return `${names.slice(0, NAMED_SESSIONS).join(", ")}${rest > 0 ? ` and ${formatCount(rest)} more` : ""}`;
}

// The first pattern that matches the reason gives the advice. The source's own come before these.
const ADVICE: Advice[] = [
  [/^not configured/, 'Set "open" in the config, so that finished work can be told from a stop.'],
  [/no fleet is configured/, "Run `quietgap init`."],
  [/not found/, "Install the program that it runs, or give its absolute path in the config."],
  [/timed out/, 'Raise "timeout" in the config, or find out why it hangs.'],
  [/working folder/, 'Correct "cwd" in the config.'],
  [
    /the list\b/,
    'Point "open.file" in the config at a Markdown list in UTF-8, or create that file: a "- [ ] …" line for each item.',
  ],
  [/does not exist/, 'Point "source.dir" in the config at the fleet\'s folder.'],
  [
    /^the output is not|^printed nothing/,
    'Set "open.read" to what the command prints: number, lines, json-array or campaign.',
  ],
];

/** What to do about each `?` in a tick. */
export function adviceLines(tick: Tick, source: Source | undefined, except: Probe[] = []): string[] {
  const unexplained = unknownProbes(tick).filter((probe) => !except.includes(probe));
  const probesByAdvice = groupBy(unexplained, (probe) => {
    const isOwnCommand = source?.isUserDefined || probe === "open";
    return (
      [...(source?.advice ?? []), ...ADVICE].find(([pattern]) => pattern.test(tick.why?.[probe] ?? ""))?.[1] ??
      (isOwnCommand
        ? 'Run its command by hand in the config\'s "cwd" to see its error.'
        : "Check that the fleet is running, and that this account can read its files.")
    );
  });
  const hidesStalls = source?.isUserDefined && tick.sessions !== UNKNOWN && !knownBusy(tick);
  return [
    ...(hidesStalls ? ["? stalls: A hang looks like work. Print each session's progress in a fourth column."] : []),
    ...[...probesByAdvice].map(([advice, probes]) => `? ${probes.join(", ")}: ${advice}`),
  ];
}
