/** Which OS to ask, and where its /proc is. Tests pass a fake one. */
export interface Platform {
  name: NodeJS.Platform;
  proc: string;
}

export const THIS_PLATFORM: Platform = { name: process.platform, proc: "/proc" };
