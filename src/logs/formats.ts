import type { Dialect, LogFormat } from "./format.js";
import { actions } from "./formats/actions.js";
import { argus } from "./formats/argus.js";
import { claude } from "./formats/claude.js";
import { dated, userFormat } from "./formats/dated.js";
import { gastown } from "./formats/gastown.js";
import { gunicorn } from "./formats/gunicorn.js";
import { launchd } from "./formats/launchd.js";
import { pm2 } from "./formats/pm2.js";
import { supervisord } from "./formats/supervisord.js";
import { systemd, systemdJson } from "./formats/systemd.js";
import { journal } from "./journal/format.js";

/** Every format. A new one is a file in formats/ and a line here. */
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
  gunicorn,
  gastown,
  dated,
];

export function formatOf({ format: name, rules }: Dialect): LogFormat {
  if (rules) return userFormat(rules);
  const format = FORMATS.find((candidate) => candidate.name === name);
  if (!format) throw new Error(`there is no format named ${name}`);
  return format;
}
