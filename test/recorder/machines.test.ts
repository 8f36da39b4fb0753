import fs, { existsSync, rmSync } from "node:fs";
import { syncBuiltinESMExports } from "node:module";
import os from "node:os";
import { afterEach, describe, expect, test, vi } from "vitest";
import { recordTick } from "../../src/app/record.js";
import { revive } from "../../src/app/revive/revive.js";
import { resolveConfig } from "../../src/config/load.js";
import { machineId } from "../../src/system/platform.js";
import { sandbox } from "../support/sandbox.js";

const { openSync } = fs;

afterEach(() => {
  vi.restoreAllMocks();
  vi.unstubAllEnvs();
  syncBuiltinESMExports();
});

const ALPHA = { name: "alpha", id: "aaaaaaaa-0000-4000-8000-000000000001" };
const BETA = { name: "beta", id: "bbbbbbbb-0000-4000-8000-000000000002" };
const ALPHA_RENAMED = { ...ALPHA, name: "cafe-wifi-17" };

/** One state folder, used by several machines in turn. */
function sharedHome(settings = {}) {
  const box = sandbox();
  const source = { type: "command", bridge: ["false"], sessions: ["true"] };
  const config = resolveConfig({ source, journal: "state/heartbeat.ndjson", ...settings }, box.home);
  const lead = { role: "lead", kind: "coordinator", branch: "main", worktree: box.home, brief: "Go on.", items: [] };
  const plan = { revival: "docs", campaign: 1, not_before: "2020-01-01T00:00Z", tick_minutes: 20, roles: [lead] };
  function become({ name, id = "" }) {
    const idFile = box.write("machine-id", id.replaceAll("-", ""));
    box.standIn("ioreg", `echo '"IOPlatformUUID" = "${id}"'`);
    vi.stubEnv("PATH", box.env.PATH);
    vi.spyOn(os, "hostname").mockReturnValue(name);
    vi.spyOn(fs, "openSync")
      .mockClear()
      .mockImplementation((path, ...rest) => openSync(String(path).endsWith("/machine-id") ? idFile : path, ...rest));
    syncBuiltinESMExports();
  }
  return {
    box,
    async tickOn(machine) {
      become(machine);
      return (await recordTick(config)).host;
    },
    /** The bridge is down, which is the check after the host's. */
    async pinOn(machine, host) {
      become(machine);
      const paths = [box.write("plan.json", { ...plan, host })];
      const [{ reason }] = (await revive(config, { paths, dryRun: true })).revivals;
      return reason === "bridge down" ? "passed" : reason;
    },
  };
}

describe("machines that share a home folder", () => {
  test("keep their own names, and pass only their own pin", async () => {
    const { tickOn, pinOn } = sharedHome();
    expect(await tickOn(ALPHA)).toBe("alpha");
    expect(await pinOn(BETA, "alpha")).toBe("another host");
    expect(await tickOn(BETA)).toBe("beta");
    expect(await tickOn(ALPHA_RENAMED)).toBe("alpha");
    expect(await pinOn(ALPHA_RENAMED, "alpha")).toBe("passed");
    expect(await pinOn({ ...BETA, name: "alpha" }, "alpha")).toBe("another host");
  });

  test("a machine that is alone, and has kept its name, never asks for its id again", async () => {
    const { tickOn } = sharedHome();
    await tickOn(ALPHA);
    expect(await tickOn(ALPHA)).toBe("alpha");
    const opened = fs.openSync.mock.calls.map(([path]) => path);
    expect(opened).toContainEqual(expect.stringContaining(".quietgap-machines"));
    expect(opened).not.toContain("/etc/machine-id");
  });
});

describe.each([
  ["saved by 0.1.0", (home) => home.box.write("state/.quietgap-host", "alpha\n")],
  [
    "found only in the journal's last tick",
    async ({ box, tickOn }) => {
      await tickOn(ALPHA);
      for (const name of ["host", "machines"]) rmSync(box.path(`state/.quietgap-${name}`));
    },
  ],
])("a name %s", (_, leaveName) => {
  test("keeps its timeline on a renamed machine, which owns it once it has had that name", async () => {
    const home = sharedHome();
    await leaveName(home);
    expect(await home.tickOn(ALPHA_RENAMED)).toBe("alpha");
    expect(await home.tickOn(BETA)).toBe("beta");
    expect(await home.tickOn(ALPHA_RENAMED)).toBe("alpha");
    await home.tickOn(ALPHA);
    expect(await home.pinOn(ALPHA_RENAMED, "alpha")).toBe("passed");
  });

  test("never lets another machine pass its pin, and goes back to its owner", async () => {
    const home = sharedHome();
    await leaveName(home);
    expect(await home.pinOn(BETA, "alpha")).toBe("host unconfirmed");
    await home.tickOn(BETA);
    expect(await home.pinOn(BETA, "alpha")).toBe("host unconfirmed");
    expect(await home.pinOn(BETA, "beta")).toBe("passed");
    expect(await home.pinOn(ALPHA, "alpha")).toBe("passed");
    expect([await home.tickOn(ALPHA), await home.tickOn(BETA)]).toEqual(["alpha", "beta"]);
  });
});

test("a laptop that was renamed before its name was tied to it is told the one line that mends its pin", async () => {
  const { box, pinOn } = sharedHome();
  box.write("state/.quietgap-host", "alpha\n");
  await pinOn(ALPHA_RENAMED, "alpha");
  const config = {
    journal: box.path("state/heartbeat.ndjson"),
    source: { type: "command", bridge: ["false"], sessions: ["true"] },
  };
  const tryRevive = async (more) => {
    box.configure({ ...config, ...more });
    return (await box.run(["revive", "--dry-run", box.path("plan.json")])).stdout;
  };
  const [, file, line] = /reads (\S+), add (.*) to that file/.exec(await tryRevive());
  expect(file).toBe(box.path(".config/quietgap/config.json"));
  expect(await tryRevive(JSON.parse(`{${line}}`))).toContain("bridge down");
});

test("containers with a kept volume and no machine id keep one timeline, and pass a pin by the config", async () => {
  const { tickOn, pinOn } = sharedHome();
  await tickOn({ name: "3f2a" });
  expect(await tickOn({ name: "9c1d" })).toBe("3f2a");
  expect(await pinOn({ name: "9c1d" }, "3f2a")).toBe("host unconfirmed");
  expect(await sharedHome({ host: "3f2a" }).pinOn({ name: "9c1d" }, "3f2a")).toBe("passed");
});

test("the machine's id comes from the first file that holds one, or from ioreg on macOS", () => {
  const id = "a".repeat(32);
  const box = sandbox();
  const files = [box.path("none"), box.write("unbooted", "uninitialized\n"), box.write("id", `${id}\n`)];
  expect(machineId("linux", files)).toBe(id);
  expect(machineId("linux", files.slice(0, 2))).toBeUndefined();
  const uuid = "5427B2A2-0000-4000-8000-000000000001";
  box.standIn("ioreg", `echo '    "IOPlatformUUID" = "${uuid}"'`);
  vi.stubEnv("PATH", box.env.PATH);
  expect(machineId("darwin")).toBe(uuid);
});

test.each([
  ["exit 1", "exit 0", []],
  ["exit 7", "exit 0", []],
  ["exit 0", "exit 2", ["health"]],
  ["exit 0", "exit 0", ["health", "sessions"]],
])("with a bridge of %j and a health of %j, a command source goes on to run %j", async (bridge, health, expected) => {
  const source = { type: "command", bridge, health: `touch health; ${health}`, sessions: "touch sessions" };
  const { box, tickOn } = sharedHome({ source, cwd: "." });
  await tickOn(ALPHA);
  expect(["health", "sessions"].filter((name) => existsSync(box.path(name)))).toEqual(expected);
});
