import { pathToFileURL } from "node:url";
import { afterAll, afterEach, beforeAll, describe, expect, test } from "vitest";
import { chartIsDrawn, launchChromium } from "../support/chromium.mjs";
import { HOSTILE_SHOWN, hostileJournal, htmlOn, sample } from "../support/html.js";
import { NOBODY, tick, ticks } from "../support/logs.js";

const PHONE = { viewport: { width: 360, height: 800 }, hasTouch: true, isMobile: true };
const WHOLE = "Times in UTC";
const AROUND_THE_GAP = "2026-08-28 00:10:02 to 16:57:46 (UTC) · 16h 48m";

let browser;
let overnight;
let daemon;
let complaints = [];

beforeAll(async () => {
  [browser, overnight, daemon] = await Promise.all([
    launchChromium(),
    htmlOn({}, [sample("overnight")]),
    htmlOn({}, [sample("daemon.log")]),
  ]);
});
afterAll(() => browser?.close());

// Every test also proves that its page logged nothing and asked for nothing.
afterEach(async () => {
  await Promise.all(browser.contexts().map((context) => context.close()));
  const made = complaints;
  complaints = [];
  expect(made).toEqual([]);
});

async function open({ path }, options = {}) {
  const page = await browser.newPage({ viewport: { width: 1200, height: 1000 }, timezoneId: "Asia/Tokyo", ...options });
  const url = pathToFileURL(path).href;
  page.setDefaultTimeout(15_000);
  page.on("console", (message) => complaints.push(message.text()));
  page.on("pageerror", (error) => complaints.push(error.message));
  page.on("request", (request) => request.url() === url || complaints.push(request.url()));
  await page.goto(url);
  if (options.javaScriptEnabled !== false) await chartIsDrawn(page);
  return page;
}

const viewOf = (page) => page.textContent("#view");
const readoutOf = async (page) => (await page.innerText("#readout")).replace(/\s+/g, " ");

/** The point of a row at a share of its width. */
async function pointIn(page, kind, share) {
  const track = page.locator(`.${kind}-row .track`).first();
  await track.scrollIntoViewIfNeeded();
  const { x, y, width, height } = await track.boundingBox();
  return [x + share * width, y + 0.7 * height];
}

/** How far into the overnight sample a time on 28 August lies. */
function shareAt(time) {
  const [from, to] = [Date.parse("2026-08-27T19:58:09Z"), Date.parse("2026-08-28T18:00:00Z")];
  return (Date.parse(`2026-08-28T${time}Z`) - from) / (to - from);
}

/** Whether uPlot painted colour, which its grid has little of, in a row's column of pixels. */
const isPlottedAt = (page, kind, x) =>
  page.locator(`.${kind}-row canvas`).evaluate((canvas, x) => {
    const column = new OffscreenCanvas(1, canvas.height).getContext("2d");
    column.drawImage(canvas, Math.round(canvas.getBoundingClientRect().x - x), 0);
    const { data } = column.getImageData(0, 0, 1, canvas.height);
    return data.some((red, index) => index % 4 === 0 && data[index + 3] > 0 && Math.abs(red - data[index + 1]) > 40);
  }, x);

describe("with a mouse", () => {
  test("a drag zooms to what it covers, and Reset undoes it", async () => {
    const page = await open(overnight);
    await page.mouse.move(...(await pointIn(page, "sessions", shareAt("01:30"))));
    await page.mouse.down();
    await page.mouse.move(...(await pointIn(page, "sessions", shareAt("03:30"))), { steps: 3 });
    await page.mouse.up();
    expect(await viewOf(page)).toMatch(/^2026-08-28 01:(29|30):\d\d to 03:(29|30):\d\d/);
    expect(await page.innerText("#axis")).toContain("02:20");
    await page.getByRole("button", { name: "Reset" }).click();
    expect(await viewOf(page)).toBe(WHOLE);
  });

  test("a click on a gap zooms to it, in the strip or the table, and a click beside it does not", async () => {
    const page = await open(overnight);
    await page.mouse.click(...(await pointIn(page, "strip", shareAt("00:00"))));
    expect(await viewOf(page)).toBe(WHOLE);
    await page.mouse.click(...(await pointIn(page, "strip", shareAt("06:00"))));
    expect(await viewOf(page)).toBe(AROUND_THE_GAP);
    await page.getByRole("button", { name: "Reset" }).click();
    await page.click("#gaps a");
    expect(await viewOf(page)).toBe(AROUND_THE_GAP);
  });

  test("a measured 0 is drawn and read as 0, and an unknown is a hole that reads as ?", async () => {
    const page = await open(overnight);
    const quiet = await pointIn(page, "sessions", shareAt("05:30"));
    const asleep = await pointIn(page, "sessions", shareAt("09:30"));
    await page.mouse.move(...quiet);
    expect(await readoutOf(page)).toMatch(/^05:\d\d:\d\d on Fri 28 Aug 2026 Live sessions 0 .*quiet.* Open items 7$/);
    await page.mouse.move(...asleep);
    expect(await readoutOf(page)).toMatch(/Live sessions \? .*unobserved.* Open items \?/);
    expect(await isPlottedAt(page, "sessions", quiet[0])).toBe(true);
    expect(await isPlottedAt(page, "sessions", asleep[0])).toBe(false);
  });

  test("a gap far narrower than a pixel is drawn, and can be clicked", async () => {
    const page = await open(await htmlOn(ticks(0, 40_000, (at) => (at === 20_000 ? NOBODY : {}))));
    expect((await page.locator("#stage .sliver.quiet").boundingBox()).width).toBeGreaterThanOrEqual(1);
    await page.mouse.click(...(await pointIn(page, "strip", 0.502)));
    expect(await viewOf(page)).toBe("2026-09-10 21:19:10 to 21:25:50 (UTC) · 6m 40s");
  });
});

describe("with a keyboard", () => {
  test("keys visit a gap, zoom, pan and reset", async () => {
    const page = await open(overnight);
    await page.getByRole("button", { name: "Reset" }).focus();
    await page.keyboard.press("Tab");
    const viewAfter = (key) => page.keyboard.press(key).then(() => viewOf(page));
    expect(await viewAfter("n")).toBe(AROUND_THE_GAP);
    expect(await viewAfter("+")).toMatch(/04:21:\d\d to 12:45.* 8h 24m$/);
    expect(await viewAfter("Shift+ArrowRight")).toMatch(/07:09:\d\d to 15:33.* 8h 24m$/);
    expect(await viewAfter("-")).toMatch(/16h 48m$/);
    expect(await viewAfter("0")).toBe(WHOLE);
  });

  test("the arrows step along a lane to a kick, with its outcome and line", async () => {
    const page = await open(daemon);
    await page.focus("#stage");
    for (const key of ["Right", "Down", "Down", "Right"]) await page.keyboard.press(`Arrow${key}`);
    expect(await readoutOf(page)).toMatch(/billing\/invoices .* kick: exit status 143 after .*daemon\.log:\d+/);
  });
});

test("on a phone nothing overflows, a tap gives values or zooms to a gap, and a finger can drag", async () => {
  const page = await open(overnight, PHONE);
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(PHONE.viewport.width);
  await page.touchscreen.tap(...(await pointIn(page, "open", shareAt("05:30"))));
  expect(await readoutOf(page)).toContain("Open items 7");
  await page.touchscreen.tap(...(await pointIn(page, "strip", shareAt("05:30"))));
  expect(await viewOf(page)).toBe(AROUND_THE_GAP);

  const devtools = await page.context().newCDPSession(page);
  for (const [type, share] of [
    ["touchStart", 0.25],
    ["touchMove", 0.5],
    ["touchMove", 0.75],
  ]) {
    const [x, y] = await pointIn(page, "open", share);
    await devtools.send("Input.dispatchTouchEvent", { type, touchPoints: [{ x, y }] });
  }
  await devtools.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
  await expect.poll(() => viewOf(page)).toMatch(/8h 2\dm$/);
});

test("the axis is in the report's zone, and is true across a change of the clocks", async () => {
  const autumn = (at) => ({ at: new Date(Date.parse("2026-10-24T21:30Z") + at * 60_000).toISOString() });
  const page = await open(await htmlOn(ticks(0, 600, autumn), ["--tz", "Europe/Berlin"]));
  expect((await page.innerText("#axis")).replace(/\s+/g, " ")).toMatch(/^25 Oct 00:00 01:00 02:00 02:00 03:00/);
});

test("a hostile session name is shown, and does nothing", async () => {
  const page = await open(await htmlOn(hostileJournal()));
  await page.mouse.move(...(await pointIn(page, "lane", 0.2)));
  expect(await readoutOf(page)).toContain(HOSTILE_SHOWN);
  expect(await page.textContent(".lane-row .label")).toBe(HOSTILE_SHOWN);
  expect(await page.evaluate(() => [window.pwned, document.images.length])).toEqual([undefined, 0]);
});

test("a lone tick is drawn", async () => {
  const page = await open(await htmlOn([tick(0)]));
  const [x, y] = await pointIn(page, "sessions", 0.5);
  await page.mouse.move(x, y);
  expect(await readoutOf(page)).toMatch(/Live sessions 2 .*live/);
  expect(await isPlottedAt(page, "sessions", x)).toBe(true);
});

test("folded lanes are drawn when they are opened", async () => {
  const page = await open(await htmlOn(ticks(0, 30, { sessions: [..."abcdefghijklmnopqrst"] })));
  await page.getByText("10 more sessions").click();
  await expect.poll(() => page.locator(".lane-row .run").count()).toBe(20);
});

test("a dark page is drawn light and at paper's width for printing, and then goes back", async () => {
  const page = await open(overnight, { colorScheme: "dark" });
  await page.evaluate(() => {
    window.look = () => [
      getComputedStyle(document.documentElement).colorScheme,
      document.querySelector("canvas").width,
    ];
    addEventListener("beforeprint", () => Object.assign(window, { printed: look() }));
  });
  const onScreen = await page.evaluate("look()");
  await page.pdf();
  const [scheme, width] = await page.evaluate("printed");
  expect([onScreen[0], scheme, width < 680]).toEqual(["dark", "light", true]);
  await expect.poll(() => page.evaluate("look()")).toEqual(onScreen);
});

test("with scripts off the answer, the shares and every row of a table can be read", async () => {
  const page = await open(daemon, { javaScriptEnabled: false });
  expect(await page.innerText("h1")).toMatch(/^120 kicks hit/);
  expect(await page.innerText("#timeline")).toMatch(/has not run.*active 100%/s);
  expect(await page.locator(".controls").isVisible()).toBe(false);
  const kicks = page.locator(".part", { hasText: "Each kick" });
  expect(await kicks.locator("tbody tr:visible").count()).toBe(10);
  await kicks.locator("summary").click();
  expect(await kicks.locator("tbody tr:visible").count()).toBe(120);
});
