interface Row<Own> {
  interim: { rowsUpTo(end: Own): Own[] } | undefined;
}

/** Ticks with each interim made into rows. */
export const everyRow = <Own extends Row<Own>>(ticks: readonly Own[]): Own[] =>
  ticks.flatMap((row) => row.interim?.rowsUpTo(row) ?? [row]);
