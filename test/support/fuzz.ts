/** How many times as many cases the properties try. `.ci/run` raises it. */
export const FUZZ = Number(process.env.QUIETGAP_FUZZ ?? 1);

/** The settings for a property. The seed is fixed, so a failure can be repeated. */
export const tries = (count: number) => ({ seed: 20260828, numRuns: Math.ceil(count * FUZZ) });
