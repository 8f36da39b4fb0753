import { failedProbes } from "../../domain/ticks.js";
import { STATES } from "../../model/state.js";
import type { Status } from "../../model/status.js";
import { PROBES, UNKNOWN } from "../../model/tick.js";
import { SECOND } from "../../util/duration.js";
import { printable } from "../../util/text.js";

type Labels = Record<string, string>;
type Sample = [labels: Labels, value: number];
type Gauge = [name: string, help: string, samples: Sample[]];

/** Prometheus text for node_exporter's textfile collector. An unknown value is an absent series, never 0. */
export function prometheusText(status: Status): string {
  const common = { host: status.tick.host ?? "", fleet: status.tick.fleet ?? "" };
  return [...measuredGauges(status), ...recordedGauges(status)]
    .filter(([, , samples]) => samples.length > 0)
    .flatMap(([name, help, samples]) => [
      `# HELP quietgap_${name} ${help}\n`,
      `# TYPE quietgap_${name} gauge\n`,
      ...samples.map(([labels, value]) => `quietgap_${name}{${formatLabels({ ...common, ...labels })}} ${value}\n`),
    ])
    .join("");
}

function measuredGauges({ tick }: Status): Gauge[] {
  const size = (ids: string[] | typeof UNKNOWN | undefined) => single(Array.isArray(ids) ? ids.length : undefined);
  const failed = failedProbes(tick);
  const tried = PROBES.filter((probe) => tick[probe] !== UNKNOWN || failed.includes(probe));
  return [
    ["measured_timestamp_seconds", "When these values were measured.", seconds(Date.parse(tick.at))],
    [
      "probe_success",
      "Whether a probe gave an answer.",
      tried.map((probe) => [{ probe }, Number(!failed.includes(probe))]),
    ],
    ["bridge_state", "1 for the state that the bridge is in.", oneOf(["up", "idle", "down"], tick.bridge)],
    ["sessions", "Sessions proven alive.", size(tick.sessions)],
    ["sessions_busy", "Sessions working at that instant.", size(tick.busy)],
    ["open_items", "Items of work still open.", single(tick.open === UNKNOWN ? undefined : tick.open)],
    ["paused", "Whether a pause is declared.", single(Number(tick.paused === true))],
  ];
}

function recordedGauges({ standing }: Status): Gauge[] {
  if (!standing.known) return [];
  const { lastTick, state, since, gap } = standing.value;
  return [
    ["last_tick_timestamp_seconds", "When the newest tick in the journal was taken.", seconds(lastTick?.at)],
    ["tick_interval_seconds", "The cadence that the newest tick states.", seconds(lastTick?.everyMs)],
    ["fleet_state", "1 for the state that the fleet is in.", oneOf(STATES, state)],
    ["fleet_state_since_timestamp_seconds", "When the fleet was first seen in that state.", seconds(since)],
    ["gap_ongoing", "Whether a gap that counts as a finding is going on.", single(Number(gap?.finding === true))],
  ];
}

const single = (value: number | undefined): Sample[] => (value === undefined ? [] : [[{}, value]]);

const seconds = (ms: number | null | undefined) => single(typeof ms === "number" ? ms / SECOND : undefined);

function oneOf(states: readonly string[], current: string | null): Sample[] {
  if (!states.some((state) => state === current)) return [];
  return states.map((state) => [{ state }, Number(state === current)]);
}

function formatLabels(labels: Labels): string {
  const escaped = (value: string) => printable(value).replace(/["\\]/g, "\\$&");
  return Object.entries(labels)
    .map(([name, value]) => `${name}="${escaped(value)}"`)
    .join(",");
}
