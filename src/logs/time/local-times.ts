import { DateTime, FixedOffsetZone, type Zone } from "luxon";
import { DAY, MINUTE } from "../../util/duration.js";
import { LOCALE } from "../../util/time.js";

const QUARTER_HOUR = 15 * MINUTE;

/** Tells a zone's offset at a wall-clock time. luxon is slow, so it is asked once a day of log, more near a change. */
export class LocalTimes {
  private readonly atMidnight = new Map<number, number>();
  private readonly nearChange = new Map<number, number[]>();
  private day = Number.NaN;
  private steady: number[] | undefined;

  constructor(private readonly zone: Zone) {}

  /** In milliseconds. In the repeated hour there are two, and the one that gives the earlier instant comes first. */
  offsets(wall: number): number[] {
    const day = Math.floor(wall / DAY);
    if (day !== this.day) {
      const offset = this.offsetAtMidnight(day - 1);
      this.day = day;
      this.steady = offset === this.offsetAtMidnight(day + 2) ? [offset] : undefined;
    }
    return this.steady ?? this.offsetsNearChange(Math.floor(wall / QUARTER_HOUR) * QUARTER_HOUR);
  }

  private offsetAtMidnight(day: number): number {
    const offset = this.atMidnight.get(day) ?? this.zone.offset(day * DAY) * MINUTE;
    this.atMidnight.set(day, offset);
    return offset;
  }

  private offsetsNearChange(wall: number): number[] {
    const offsets =
      this.nearChange.get(wall) ??
      DateTime.fromMillis(wall, { zone: FixedOffsetZone.utcInstance, locale: LOCALE })
        .setZone(this.zone, { keepLocalTime: true })
        .getPossibleOffsets()
        .map((time) => wall - time.toMillis())
        .sort((a, b) => b - a);
    this.nearChange.set(wall, offsets);
    return offsets;
  }
}
