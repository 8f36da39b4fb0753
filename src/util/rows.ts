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

/** Like `groupBy`, for rows of a few sorts. The key is asked only for the first row of each sort, which is a small number. */
export function groupRows<Key>(
  rows: Int32Array,
  sortOf: (row: number) => number,
  keyOf: (row: number) => Key,
): Map<Key, Int32Array> {
  const groups = new Map<Key, Group>();
  const groupOf = (row: number): Group => {
    const group = groups.get(keyOf(row)) ?? { members: new Int32Array(rows.length), count: 0 };
    groups.set(keyOf(row), group);
    return group;
  };
  distribute(rows, sortOf, groupOf);
  return new Map([...groups].map(([key, { members, count }]) => [key, members.subarray(0, count)]));
}

interface Group {
  members: Int32Array;
  count: number;
}

function distribute(rows: Int32Array, sortOf: (row: number) => number, groupOf: (row: number) => Group): void {
  const bySort: Group[] = [];
  for (let index = 0; index < rows.length; index++) {
    const row = rows[index] as number;
    const sort = sortOf(row);
    bySort[sort] ??= groupOf(row);
    const group = bySort[sort];
    group.members[group.count++] = row;
  }
}
