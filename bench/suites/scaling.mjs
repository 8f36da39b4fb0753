import { rmSync } from "node:fs";
import { MULTITUDES, writeMultitude } from "../generators/multitudes.mjs";
import { ms, table, times, verdict } from "../table.mjs";
import { FORMS, PATTERNS } from "../workbench.mjs";

/** Ten times the input may take eleven times the time, in every form of report. */
export function scaling(bench, { bytes }) {
  const log =
    (format, options, ...flags) =>
    (share) => {
      const { file, discard } = bench.input(format, options((share * bytes) / 20));
      return { args: [file, ...flags], discard };
    };
  const mb = `${bytes / 2e7} MB`;
  const sized = (bytes) => ({ bytes });
  const cases = {
    [`Lines (${mb})`]: log("argus", sized),
    [`Sessions (${mb})`]: log("claude", sized),
    [`Kicks (${mb})`]: log("supervisord", (bytes) => ({ bytes, eventShare: 0.9 })),
    "Gaps in a journal": log("journal", (bytes) => ({ days: bytes / 4e5, gapShare: 0.05 })),
    [`Lines, with \`--kick\` and \`--exit\` (${mb})`]: log(
      "dated",
      sized,
      "--kick",
      PATTERNS.kick,
      "--exit",
      PATTERNS.exit,
    ),
    [`Lines, with \`--session\` (${mb})`]: log("systemd", sized, "--session", "worker-7"),
  };
  for (const [name, [full, filesOf]] of Object.entries(MULTITUDES)) {
    const count = Math.max(10, Math.round((full * bytes) / 1e9));
    cases[`${name} (${count.toLocaleString("en-US")})`] = (share) => {
      const folder = bench.path(`many-${share}`);
      const args = writeMultitude(folder, filesOf(Math.round(share * count)));
      return { args, discard: () => rmSync(folder, { recursive: true }) };
    };
  }

  const names = Object.keys(FORMS);
  const row = table("Ten times the input", "Of (at full size)", "A tenth", "In full", ...names, "Target 11× at most");
  for (const [name, make] of Object.entries(cases)) {
    const inputs = [0.1, 1].map(make);
    const pairs = Object.values(FORMS).map((form) =>
      bench.time(
        inputs.map(({ args }) => form(args)),
        { rounds: 1 },
      ),
    );
    const ratios = pairs.map(([small, large]) => large / small);
    row(name, ...pairs[0].map(ms), ...ratios.map(times), verdict(ratios.every((ratio) => ratio <= 11)));
    for (const { discard } of inputs) discard();
  }
}
