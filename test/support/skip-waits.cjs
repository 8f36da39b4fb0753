// Preloaded into a command, so that a test need not sit through revive's long waits.
// Each one is noted in ~/waits and ends at once, or, if ~/hold exists, when the test removes that file.
// With ~/hurry, the clock that times a launch runs a hundred times too fast.
const { appendFileSync, existsSync } = require("node:fs");
const { join } = require("node:path");
const timers = require("node:timers/promises");

const atHome = (name) => join(process.env.HOME, name);
const sleep = timers.setTimeout;

timers.setTimeout = async (ms) => {
  if (ms < 10_000) return sleep(ms);
  appendFileSync(atHome("waits"), `${ms}\n`);
  while (existsSync(atHome("hold"))) await sleep(20);
};

if (existsSync(atHome("hurry"))) {
  const now = performance.now.bind(performance);
  performance.now = () => now() * 100;
}
