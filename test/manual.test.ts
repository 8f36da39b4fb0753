import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { reader, stepsOf } from "./support/docs.js";
import { PROJECT, sandbox } from "./support/sandbox.js";

const DAY = 86_400_000;
const filesUnder = (folder, ending) =>
  readdirSync(join(PROJECT, folder), { recursive: true })
    .filter((name) => name.endsWith(ending))
    .map((name) => join(folder, name));
const PAGES = ["README.md", "CHANGELOG.md", "samples/README.md", ...filesUnder("docs", ".md")];
const read = (file) => readFileSync(join(PROJECT, file), "utf8");
const proseOf = (page) => read(page).replace(/^```.*?^```/gms, "");

/** The anchors that GitHub gives a page's headings. */
const anchorsOf = (page) =>
  [...proseOf(page).matchAll(/^#+ (.*)/gm)].map(([, heading]) =>
    heading
      .toLowerCase()
      .replace(/[^\w -]/g, "")
      .replaceAll(" ", "-"),
  );

function resolves(page, link) {
  const [path, anchor] = link.split("#");
  const target = path ? join(dirname(page), path) : page;
  return existsSync(join(PROJECT, target)) && (!anchor || anchorsOf(target).includes(anchor));
}

test.each(PAGES)("every relative link and anchor in %s resolves", (page) => {
  const links = [...proseOf(page).matchAll(/\]\((?!https?:)([^)]+)\)/g)].map(([, link]) => link);
  expect(links.filter((link) => !resolves(page, link))).toEqual([]);
});

test("every page of the docs is linked from the README, and every one that a message names exists", () => {
  expect(filesUnder("docs", ".md").filter((page) => !read("README.md").includes(`](${page})`))).toEqual([]);
  const named = filesUnder("src", ".ts").flatMap((file) => read(file).match(/\bdocs\/[\w/-]+\.md(#[\w-]+)?/g) ?? []);
  expect(named.filter((link) => !resolves("README.md", link))).toEqual([]);
});

test("every file of the source that the architecture names exists", () => {
  const source = ["src", "test"].flatMap((folder) => filesUnder(folder, ".ts")).map((file) => `/${file}`);
  const named = read("docs/architecture.md").match(/(?<=`)[a-z./-]+\.ts(?=`)/g);
  expect(named.filter((name) => !source.some((file) => file.endsWith(`/${name}`)))).toEqual([]);
});

const onSamples = (page) => stepsOf(page).filter(({ command, shown }) => shown && command.includes(" samples/"));

test.each(PAGES.filter((page) => !page.includes("walk-throughs") && onSamples(page).length > 0))(
  "what %s shows of the samples is their real output",
  async (page) => {
    const follow = reader(sandbox());
    for (const step of onSamples(page)) await follow(step);
  },
);

test("the walk-through of agents that stopped overnight works as written", async () => {
  const box = sandbox();
  const follow = reader(box);
  const daysAgo = (days) => new Date(Date.now() - days * DAY).toISOString().slice(0, 11);
  for (const file of filesUnder("samples/agents/projects", ".jsonl")) {
    const lastNight = read(file).replaceAll("2026-08-27T", daysAgo(2)).replaceAll("2026-08-28T", daysAgo(1));
    box.write(file.replace("samples/agents", ".claude"), lastNight);
  }
  const steps = stepsOf("docs/walk-throughs/agents-stopped.md");
  for (const step of steps) expect(await follow(step)).toContain("on a usage limit");
  expect(steps[0].command).toMatch(/^analyze +#/);
  expect(box.read("night.html")).toContain("usage limit");
});

test("the walk-through of a service that keeps restarting works as written", async () => {
  const box = sandbox();
  const follow = reader(box);
  box.write(".pm2/pm2.log", read("samples/pm2.log"));
  const entry = (second, MESSAGE) => ({
    __REALTIME_TIMESTAMP: `${1_790_000_000 + second}000000`,
    _PID: "1",
    SYSLOG_IDENTIFIER: "systemd",
    UNIT: "api.service",
    MESSAGE,
  });
  const journal = [
    entry(0, "Started api.service."),
    entry(60, "Stopping api.service..."),
    entry(61, "Stopped api.service."),
  ];
  box.standIn(
    "journalctl",
    `cat '${box.write("journal", journal.map((line) => `${JSON.stringify(line)}\n`).join(""))}'`,
  );
  const outputs = [];
  for (const step of stepsOf("docs/walk-throughs/service-restarts.md")) outputs.push(await follow(step));
  expect(outputs.slice(0, 2)).toEqual([
    expect.stringContaining("memory limit"),
    expect.stringContaining("api.service"),
  ]);
  expect(box.read("ticket.md")).toContain("memory limit");
});
