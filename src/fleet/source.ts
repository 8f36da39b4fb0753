import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { join, resolve } from "node:path";
import type * as z from "zod/mini";
import type { Command } from "../model/config.js";
import type { Observation, ProbeContext } from "../model/observation.js";
import type { Source } from "../model/source.js";
import { UNKNOWN } from "../model/tick.js";
import { unknown } from "../util/measured.js";

/** How surely something shows the fleet that this account runs, the surest first. */
export const SIGNS = ["drives-other-fleets", "running", "hosts-agents", "used", "installed"] as const;
export type Sign = (typeof SIGNS)[number];

/** What `init` was told of the fleet. */
export interface SourceFlags {
  dir?: string;
  bridge?: Command;
  health?: Command;
  sessions?: Command;
  socket?: string;
  programs?: string[];
  interactive?: boolean;
  /** Resolves a path that was typed. `dir` is absolute already. */
  absolute(path: string): string;
}

/** All that the rest of the program knows of one kind of fleet. `Written` is its part of the config. */
export interface SourceKind<Written extends { type: string } = { type: string }> {
  type: Written["type"];
  schema: z.ZodMiniType<Written> & { shape: object };
  /** Where the fleet usually is: what a variable names, or else a folder in the home folder. */
  home?: Home;
  /** The programs that it runs, and which cron must find. */
  programs: string[];
  /** Runs at every tick that has no configured source, so it only looks at files. */
  detect?(): Sign | undefined;
  /** The settings of a fleet that a tick detected, where they are not the defaults. */
  whenDetected?(): Written;
  /** For `init` alone, since it may run programs: the flags that name a place in which agents run now. */
  findAgents?(flags: SourceFlags, context: ProbeContext): Promise<Partial<SourceFlags> | undefined>;
  /** What `init` writes. It must mean the same under cron as in this shell. */
  setUp(flags: SourceFlags): Written;
  /** Fills in the defaults. `absolute` resolves a path of the config. */
  open(written: Written, absolute: (path: string) => string): Source;
}

interface Home {
  variable?: string;
  folder: string;
}

export const usualFolder = ({ variable, folder }: Home): string =>
  resolve((variable && process.env[variable]) || join(homedir(), folder));

/** The surest sign whose path exists in the fleet's usual folder. */
export const findSign = (home: Home, paths: Partial<Record<Sign, string>>): Sign | undefined =>
  SIGNS.find((sign) => paths[sign] && existsSync(join(usualFolder(home), paths[sign])));

export const unobservable = (why: string): Observation => ({ bridge: { state: UNKNOWN, why }, roster: unknown(why) });

/** A fleet's folder can be missing because a disk is not mounted, which says nothing of the fleet. */
export const missingFolder = (dir: string): Observation => unobservable(`${dir} does not exist or cannot be reached`);
