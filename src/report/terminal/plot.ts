import asciichart from "asciichart";

/** Plots one value a column, from 0 up. A column with no value stays blank. Each row is its label and its cells. */
export function plot(values: readonly (number | null)[], tallest: number): { label: string; cells: string }[] {
  const most = Math.max(1, ...values.map((value) => value ?? 0));
  const height = Math.min(tallest, most);
  // Rounding must not put a value on the row of 0.
  const rowOf = (value: number) => (value === 0 ? 0 : Math.max(1, Math.round((value * height) / most)));
  // asciichart cannot leave holes, so each is plotted as 0 and then blanked, together with the step out of it.
  const rows = values.map((value) => rowOf(value ?? 0));
  const lines = asciichart
    .plot([rows[0] ?? 0, ...rows], { height, min: 0, max: height, offset: 2, format: () => " " })
    .split("\n");
  return lines.map((line, index) => {
    const row = height - index;
    const drawn = [...line.replace(/^.*?[┤┼]/, "")];
    const cells = values.map((value, column) => {
      if (value === null) return " ";
      return values[column - 1] === null ? (rows[column] === row ? "─" : " ") : (drawn[column] ?? " ");
    });
    const isExact = row === 0 || row === height || height === most;
    return { label: isExact ? String((row * most) / height) : "", cells: cells.join("") };
  });
}
