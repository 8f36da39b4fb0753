import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { expect, test } from "vitest";
import { STEADY, writeJournal } from "../support/recording.js";
import { PROJECT, sandbox } from "../support/sandbox.js";

const RULES = join(PROJECT, "docs/alerts.yml");

function promtool(args, input) {
  const { status, stdout, stderr, error } = spawnSync("promtool", args, { input, encoding: "utf8" });
  expect(status, `${error ?? ""}${stdout}${stderr}`).toBe(0);
}

async function metricsOf(commands, ticks, config) {
  const box = sandbox();
  box.configure({
    host: "ada",
    source: { ...STEADY, ...commands },
    open: { run: "echo 3", read: "number" },
    ...config,
  });
  writeJournal(box, ticks);
  const { stdout } = await box.run(["status", "--prometheus"]);
  expect(stdout).toContain("quietgap_measured_timestamp_seconds");
  return stdout;
}

test("promtool accepts the alert rules", () => promtool(["check", "rules", RULES]));

test("promtool accepts the metrics, whatever the fleet is called", async () => {
  promtool(["check", "metrics"], await metricsOf({}, [[1]]));
  promtool(["check", "metrics"], await metricsOf({ bridge: "exit 9" }, [], { fleet: 'a"b\\c\nd} 1' }));
});

// Replays real output for an hour of Prometheus's time, which starts at 0, with its instants moved to match.
function replay(metrics, isRefreshed) {
  const measuredAt = Number(metrics.match(/^quietgap_measured\S+ (.*)/m)?.[1]);
  return [...metrics.matchAll(/^(quietgap_\S+) (.*)/gm)].map(([, series, value]) => ({
    series,
    values: series.includes("timestamp")
      ? `${Math.round(value - measuredAt)}+${isRefreshed ? 60 : 0}x60`
      : `${value}+0x60`,
  }));
}

test.each([
  ["a live fleet", () => metricsOf({}, [[1]]), true, []],
  ["a quiet fleet", () => metricsOf({ sessions: ["true"] }, [[1]]), true, ["QuietgapFleetStopped"]],
  [
    "a dead bridge",
    () => metricsOf({ bridge: ["false"] }, [[1]]),
    true,
    ["QuietgapBridgeDown", "QuietgapProbeFailing"],
  ],
  ["an old tick", () => metricsOf({}, [[60]]), true, ["QuietgapTickOverdue"]],
  ["no tick", () => metricsOf({}, []), true, ["QuietgapNoTicks"]],
  ["a file that is not refreshed", () => metricsOf({}, [[1]]), false, ["QuietgapMetricsStale", "QuietgapTickOverdue"]],
  ["no metrics", async () => "", true, ["QuietgapMetricsAbsent"]],
])("%s fires exactly its alerts", async (_, metrics, isRefreshed, alerts) => {
  const firing = {
    expr: 'count by (alertname) (ALERTS{alertstate="firing"})',
    eval_time: "1h",
    exp_samples: alerts.map((name) => ({ labels: `{alertname="${name}"}`, value: 1 })),
  };
  const tests = [{ interval: "1m", input_series: replay(await metrics(), isRefreshed), promql_expr_test: [firing] }];
  promtool(["test", "rules", sandbox().write("test.yml", { rule_files: [RULES], tests })]);
});
