import { DateTime, FixedOffsetZone, type Zone } from "luxon";
import { DAY, MINUTE } from "../../util/duration.js";
import { LOCALE } from "../../util/time.js";
import { ZoneOffsets } from "../../util/zone-offsets.js";

const QUARTER_HOUR = 15 * MINUTE;

/** Tells a zone's offset at a wall-clock time. luxon is slow, so it works out only those near a change. */
export class LocalTimes {
  private readonly zoneOffsets: ZoneOffsets;
  private readonly nearChange = new Map<number, number[]>();
  private day = Number.NaN;
  private steady: number[] | undefined = undefined;

  constructor(private readonly zone: Zone) {
    this.zoneOffsets = ZoneOffsets.of(zone);
  }

  /** In milliseconds. In the repeated hour there are two, and the one that gives the earlier instant comes first. */
  offsets(wall: number): number[] {
    const day = Math.floor(wall / DAY);
    if (day !== this.day) {
      const offset = this.zoneOffsets.at((day - 1) * DAY);
      this.day = day;
      this.steady = offset === this.zoneOffsets.at((day + 2) * DAY) ? [offset] : undefined;
    }
    return this.steady ?? this.offsetsNearChange(Math.floor(wall / QUARTER_HOUR) * QUARTER_HOUR);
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
