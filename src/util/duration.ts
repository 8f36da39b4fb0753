export const SECOND = 1000;
export const MINUTE = 60 * SECOND;
export const HOUR = 60 * MINUTE;
export const DAY = 24 * HOUR;

const UNITS: Record<string, number> = { ms: 1, s: SECOND, m: MINUTE, h: HOUR, d: DAY, w: 7 * DAY };
export const DURATION_PATTERN = /^(?:\d+(?:\.\d+)?(?:ms|[smhdw]) ?)+$/;

/** Reads `90s`, `5m` or `7h12m3s` as milliseconds. A bare number has no unit, and is refused. */
export function parseDuration(text: string): number | undefined {
  if (!DURATION_PATTERN.test(text)) return undefined;
  let total = 0;
  for (const [, amount, unit = ""] of text.matchAll(/([\d.]+)(ms|[smhdw])/g)) {
    total += Number(amount) * (UNITS[unit] ?? Number.NaN);
  }
  return Math.round(total);
}

/** Writes a duration for people: `0.9s`, `45s`, `9m 56s`, `12h 36m`, `5d 11h 20m`. */
export function formatDuration(ms: number): string {
  if (ms > 0 && ms < 100) return `${Math.ceil(ms)}ms`;
  if (ms < 10 * SECOND) return `${Number((ms / SECOND).toFixed(1))}s`;
  const seconds = Math.round(ms / SECOND);
  const minutes = Math.round((ms - 1) / MINUTE);
  const parts =
    seconds < 3600
      ? { m: Math.floor(seconds / 60), s: seconds % 60 }
      : { d: Math.floor(minutes / 1440), h: Math.floor(minutes / 60) % 24, m: minutes % 60 };
  return Object.entries(parts)
    .filter(([, amount]) => amount > 0)
    .map(([unit, amount]) => `${amount}${unit}`)
    .join(" ");
}
