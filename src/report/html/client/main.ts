import { Chart } from "./chart.js";
import { takeCommands } from "./commands.js";
import { Cursor } from "./cursor.js";
import { find, unpack } from "./dom.js";
import { followAddress } from "./history.js";
import { followPointer } from "./pointer.js";
import { enlivenTable } from "./tables.js";

const { classList: pageClasses } = document.documentElement;

function redrawWhenNeeded(chart: Chart): void {
  const draw = () => chart.draw();
  new ResizeObserver(() => chart.axis.clientWidth === chart.scale.width || draw()).observe(chart.axis);
  matchMedia("(prefers-color-scheme: dark)").addEventListener("change", draw);
  chart.stage.addEventListener("toggle", draw, { capture: true });
  // No script runs once the page is laid out for paper, so it takes paper's width and colours beforehand.
  for (const type of ["beforeprint", "afterprint"]) {
    addEventListener(type, () => {
      pageClasses.toggle("printing", type === "beforeprint");
      draw();
    });
  }
}

async function start(): Promise<void> {
  pageClasses.add("scripted");
  for (const table of document.querySelectorAll(".table")) enlivenTable(table);
  const chart = new Chart(await unpack(find("#chart-data")).json());
  const cursor = new Cursor(chart);
  followPointer(chart, cursor);
  takeCommands(chart, cursor);
  redrawWhenNeeded(chart);
  followAddress(chart);
  chart.draw();
}

// An empty chart would look like a clean one, so on a failure the page goes back to saying that it has none.
start().catch((error: unknown) => {
  pageClasses.remove("scripted");
  throw error;
});
