import { pathToFileURL } from "node:url";
import { afterAll, afterEach, beforeAll, expect } from "vitest";
import { chartIsDrawn, launchChromium } from "./browsers.mjs";

export const WHOLE = "Times in UTC";
export const AROUND_THE_GAP = "2026-08-28 00:10:02 to 16:57:46 (UTC) · 16h 48m";

/** Keeps a browser for a file's tests, each of which also proves that its page logged nothing and asked for nothing. */
export function chromiumPages() {
  let browser;
  const complaints = [];
  beforeAll(async () => {
    browser = await launchChromium();
  });
  afterAll(() => browser?.close());
  afterEach(async () => {
    await Promise.all(browser.contexts().map((context) => context.close()));
    expect(complaints.splice(0)).toEqual([]);
  });

  return async function open({ path, hash = "" }, options = {}) {
    const page = await browser.newPage({
      viewport: { width: 1200, height: 1000 },
      timezoneId: "Asia/Tokyo",
      ...options,
    });
    const url = pathToFileURL(path).href;
    page.setDefaultTimeout(15_000);
    page.on("console", (message) => complaints.push(message.text()));
    page.on("pageerror", (error) => complaints.push(error.message));
    page.on("request", (request) => request.url().split("#")[0] === url || complaints.push(request.url()));
    await page.goto(url + hash);
    if (options.javaScriptEnabled !== false) await chartIsDrawn(page);
    return page;
  };
}

/** The rows of a table that can be seen, each as one line. */
export const rowsOf = async (page, within) =>
  (await page.locator(`${within} tbody tr:visible`).allInnerTexts()).map((row) => row.replace(/\s+/g, " "));

export const viewOf = (page) => page.textContent("#view");
export const readoutOf = async (page) => (await page.innerText("#readout")).replace(/\s+/g, " ");

/** The point of a row at a share of its width. */
export async function pointIn(page, kind, share) {
  const track = page.locator(`.${kind}-row .track`).first();
  await track.scrollIntoViewIfNeeded();
  const { x, y, width, height } = await track.boundingBox();
  return [x + share * width, y + 0.7 * height];
}

/** How far into the overnight sample a time on 28 August lies. */
export function shareAt(time) {
  const [from, to] = [Date.parse("2026-08-27T19:58:09Z"), Date.parse("2026-08-28T18:00:00Z")];
  return (Date.parse(`2026-08-28T${time}Z`) - from) / (to - from);
}

/** Whether uPlot painted colour, which its grid has little of, in a row's column of pixels. */
export const isPlottedAt = (page, kind, x) =>
  page.locator(`.${kind}-row canvas`).evaluate((canvas, x) => {
    const column = new OffscreenCanvas(1, canvas.height).getContext("2d");
    column.drawImage(canvas, Math.round(canvas.getBoundingClientRect().x - x), 0);
    const { data } = column.getImageData(0, 0, 1, canvas.height);
    return data.some((red, index) => index % 4 === 0 && data[index + 3] > 0 && Math.abs(red - data[index + 1]) > 40);
  }, x);
