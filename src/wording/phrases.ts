import type { Who } from "../model/report.js";

/** Whether a user could mean this session: by its id or name, in any case, with or without a suffix such as a unit's. */
export function isNamed(wanted: string, session: string, name: string | null | undefined): boolean {
  const bare = (text: string) => text.replace(/\.[a-z]+$/, "");
  const asked = wanted.toLowerCase();
  return [session, name ?? session]
    .map((text) => text.toLowerCase())
    .some((own) => own === asked || bare(own) === asked || own === bare(asked));
}

/** The sessions that a user means. An exact id is preferred to an exact name, and that to a looser match. */
export function bestMatches<Named extends { session: string; name?: string | null; group?: string | null }>(
  wanted: string,
  known: readonly Named[],
): Named[] {
  const tests: ((who: Named) => boolean)[] = [
    ({ session }) => session === wanted,
    ({ name, group }) => name === wanted || `${group}/${name}` === wanted,
    ({ session, name }) => isNamed(wanted, session, name),
  ];
  return tests.map((test) => known.filter(test)).find(({ length }) => length > 0) ?? [];
}

export const capitalise = (text: string): string => text.charAt(0).toUpperCase() + text.slice(1);

/** A session as people know it: `docs-site/video-2`, else its name, else its id. */
export function labelOf({ session, name, group }: Who): string {
  return `${group && !session.startsWith(group) ? `${group}/` : ""}${name ?? session}`;
}

/** `a1b2c3d4 (docs-lead)`, or the id alone where the name adds nothing. */
export const idWithName = ({ id, name }: { id: string; name?: string }): string =>
  name && name !== id ? `${id} (${name})` : id;
