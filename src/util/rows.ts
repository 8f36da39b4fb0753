// Lists of row numbers, which can run to millions: four bytes each, and nothing for the collector to walk.
// Each is given room for all it could hold, since room that is never filled costs no memory.

/** Those of the rows that pass. A number stands for all the rows below it. */
export function rowsWhere(rows: Int32Array | number, passes: (row: number) => boolean): Int32Array {
  const isAll = typeof rows === "number";
  const kept = new Int32Array(isAll ? rows : rows.length);
  let count = 0;
  for (let index = 0; index < kept.length; index++) {
    const row = isAll ? index : (rows[index] as number);
    if (passes(row)) kept[count++] = row;
  }
  return kept.subarray(0, count);
}

/** Like `groupBy`, for a key that has few values. */
export function groupRows<Key>(rows: Int32Array, keyOf: (row: number) => Key): Map<Key, Int32Array> {
  const groups = new Map<Key, { members: Int32Array; count: number }>();
  for (let index = 0; index < rows.length; index++) {
    const row = rows[index] as number;
    const key = keyOf(row);
    let group = groups.get(key);
    if (!group) {
      group = { members: new Int32Array(rows.length - index), count: 0 };
      groups.set(key, group);
    }
    group.members[group.count++] = row;
  }
  return new Map([...groups].map(([key, { members, count }]) => [key, members.subarray(0, count)]));
}
