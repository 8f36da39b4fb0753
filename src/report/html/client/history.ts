import { addressOf, rangeIn } from "../chart/address.js";
import type { Range } from "../chart/data.js";
import type { Chart } from "./chart.js";

/** Keeps the view and the page's address alike, so that a link or a reload shows the same, and Back undoes a zoom. */
export function followAddress({ view, stage }: Chart): void {
  // An entry whose address names a row still remembers the view that it had.
  const remember = () => history.replaceState(view.range, "");
  function restore(): void {
    const range: Range | undefined = history.state ?? rangeIn(location.hash);
    if (range) view.restore(range);
    remember();
  }
  restore();
  addEventListener("popstate", restore);

  view.addEventListener("zoom", () => history.pushState(view.range, "", address()));
  view.addEventListener("pan", () => history.replaceState(view.range, "", address()));
  const address = () => (view.isWhole ? location.pathname + location.search : addressOf(view));

  document.addEventListener("click", (event) => {
    const link = event.target instanceof Element ? event.target.closest("a") : null;
    const range = link && rangeIn(link.hash);
    if (!range || event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    view.show(range);
    stage.parentElement?.scrollIntoView();
    stage.focus({ preventScroll: true });
  });
}
