import { pathToFileURL } from "node:url";
import { afterAll, afterEach, beforeAll, expect, test } from "vitest";
import { chartIsDrawn, launchFirefox } from "../support/browsers.mjs";
import { htmlOn, manyKicks, sample } from "../support/html.js";
import { AROUND_THE_GAP, shareAt, WHOLE } from "../support/page.js";

let browser;
const complaints = [];

beforeAll(async () => {
  browser = await launchFirefox();
});
afterAll(() => browser?.close());
afterEach(() => expect(complaints.splice(0)).toEqual([]));

async function open({ path }) {
  const page = await browser.newPage();
  await page.setViewport({ width: 1200, height: 1000 });
  page.on("console", (message) => complaints.push(message.text()));
  page.on("pageerror", (error) => complaints.push(error.message));
  await page.goto(pathToFileURL(path).href);
  await chartIsDrawn(page);
  return page;
}

const textOf = (page, selector) => page.$eval(selector, ({ textContent }) => textContent);

async function pointIn(page, kind, time) {
  const { x, y, width, height } = await (await page.$(`.${kind}-row .track`)).boundingBox();
  return [x + shareAt(time) * width, y + 0.7 * height];
}

test("Firefox opens the page from a file with no error, and draws and reads the chart", async () => {
  const page = await open(await htmlOn({}, [sample("overnight")]));
  const colouredPixels = await page.$eval(".sessions-row canvas", (canvas) => {
    const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
    return data.filter((red, index) => index % 4 === 0 && data[index + 1] - red > 40).length;
  });
  expect(colouredPixels).toBeGreaterThan(1000);
  expect(await page.$eval(".track .state.quiet", (shape) => shape.getBBox().width)).toBeGreaterThan(400);
  await page.mouse.move(...(await pointIn(page, "sessions", "05:30")));
  expect(await textOf(page, "#readout")).toMatch(/Live sessions 0.*quiet.*Open items 7$/);
});

test("Firefox zooms to a gap, and goes back", async () => {
  const page = await open(await htmlOn({}, [sample("overnight")]));
  await page.mouse.click(...(await pointIn(page, "strip", "06:00")));
  expect(await textOf(page, "#view")).toBe(AROUND_THE_GAP);
  await page.evaluate(() => history.back());
  await expect.poll(() => textOf(page, "#view")).toBe(WHOLE);
});

test("Firefox unpacks a long table to sort it", async () => {
  const page = await open(await htmlOn(manyKicks(300)));
  for (const order of ["ascending", "descending"]) {
    await page.click("#kicks > .part th button");
    await page.waitForSelector(`[aria-sort=${order}]`);
  }
  expect(await textOf(page, "#kicks > .part tbody tr")).toContain("input.log:899");
});
