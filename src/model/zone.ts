import { DateTime, FixedOffsetZone, IANAZone, SystemZone, type Zone } from "luxon";

/** Naming a locale keeps luxon from asking ICU for the system's, which is slow. */
export const LOCALE = "en-US";

/** Reads an IANA name, `UTC`, or an offset such as `+02:00`. */
export function findZone(name: string): Zone | undefined {
  if (/^(?:z|gmt|etc\/utc)$/i.test(name)) return FixedOffsetZone.utcInstance;
  const fixed: Zone | null = FixedOffsetZone.parseSpecifier(/^[+-]/.test(name) ? `UTC${name}` : name);
  const zone = fixed ?? IANAZone.create(name);
  return zone.isValid ? zone : undefined;
}

export function systemZoneName(): string {
  const name: string | undefined = process.env.TZ === "UTC" ? "UTC" : SystemZone.instance.name;
  // ICU has no name for a POSIX rule such as `TZ=XYZ-3`, though Node applies its offset.
  return name && findZone(name) ? name : FixedOffsetZone.instance(-new Date().getTimezoneOffset()).name;
}

export const inZone = (at: number, zone: string): DateTime =>
  DateTime.fromMillis(at, { zone: findZone(zone), locale: LOCALE });
