import { find, unpack } from "./dom.js";

declare const trustedTypes: { createPolicy<Rules>(name: string, rules: Rules): Rules } | undefined;

/** Its only input is rows that the renderer escaped, as it did those that are in the page. */
const ownRows = { createHTML: (rows: string) => rows };
const policy = typeof trustedTypes === "undefined" ? ownRows : trustedTypes.createPolicy("rows", ownRows);

const { compare } = new Intl.Collator("en", { numeric: true });

/** A column of times or amounts sorts by its cells' keys, and a cell with none goes last. */
function sortRows(body: HTMLElement, column: number, direction: 1 | -1): void {
  const keyed = [...body.querySelectorAll("tr")].map((row) => {
    const cell = row.cells[column];
    return { row, key: Number(cell?.dataset.key), text: cell?.textContent ?? "" };
  });
  keyed.sort(
    (a, b) =>
      Number(Number.isNaN(a.key)) - Number(Number.isNaN(b.key)) ||
      direction * (Number.isNaN(a.key) ? compare(a.text, b.text) : a.key - b.key),
  );
  body.replaceChildren(...keyed.map(({ row }) => row));
}

/** Lets a table's headings sort it, and unpacks a long one when its other rows are first needed. */
export function enlivenTable(table: Element): void {
  const [body, packed] = [find("tbody", table), table.querySelector("script")];
  let completion: Promise<void> | undefined;
  async function unpackRows(): Promise<void> {
    if (packed) body.innerHTML = policy.createHTML(await unpack(packed).text());
  }
  const complete = () => (completion ??= unpackRows());
  table.addEventListener("toggle", complete, { capture: true });
  if (body.children.length < 2) return;

  const headings = [...table.querySelectorAll("th")];
  for (const heading of headings) {
    const button = Object.assign(document.createElement("button"), { type: "button", title: "Sort" });
    button.append(...heading.childNodes);
    heading.append(button);
    button.addEventListener("click", async () => {
      const sorted = heading.getAttribute("aria-sort");
      const isDescending = sorted ? sorted === "ascending" : heading.matches(".amount, .tally");
      await complete();
      sortRows(body, heading.cellIndex, isDescending ? -1 : 1);
      for (const other of headings) other.removeAttribute("aria-sort");
      heading.setAttribute("aria-sort", isDescending ? "descending" : "ascending");
    });
  }
}
