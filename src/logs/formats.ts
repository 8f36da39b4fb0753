import type { LogFormat } from "./format.js";
import { actions } from "./formats/actions.js";
import { argus } from "./formats/argus.js";
import { claude } from "./formats/claude.js";
import { dated } from "./formats/dated.js";
import { launchd } from "./formats/launchd.js";
import { pm2 } from "./formats/pm2.js";
import { supervisord } from "./formats/supervisord.js";
import { systemd } from "./formats/systemd.js";
import { systemdJson } from "./formats/systemd-json.js";
import { journal } from "./journal/format.js";

export const FORMATS: readonly LogFormat[] = [
  journal,
  actions,
  argus,
  claude,
  systemd,
  systemdJson,
  supervisord,
  pm2,
  launchd,
  dated,
];

export function formatNamed(name: string): LogFormat {
  const format = FORMATS.find((candidate) => candidate.name === name);
  if (!format) throw new Error(`there is no format named ${name}`);
  return format;
}
