import { IANAZone } from "luxon";
import { expect, test } from "vitest";
import { ZoneOffsets } from "../../src/util/zone-offsets.js";

const MINUTE = 60_000;

test.each([
  ["Europe/Berlin", "2026-10-25T01:00Z"],
  ["Australia/Lord_Howe", "2026-10-03T15:30Z"],
  ["America/Recife", "2000-10-08T03:00Z"],
  ["America/Recife", "2000-10-15T02:00Z"],
])("the offsets of %s are the zone's own around the change at %s", (name, change) => {
  const zone = IANAZone.create(name);
  const instants = [-9000, -1, -0.001, 0, 1, 9000].map((minutes) => Date.parse(change) + minutes * MINUTE);
  const expected = instants.map((at) => zone.offset(at) * MINUTE);
  expect(expected[2]).not.toBe(expected[3]);
  expect(instants.map((at) => ZoneOffsets.of(zone).at(at))).toEqual(expected);
});
