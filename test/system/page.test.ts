import { beforeAll, describe, expect, test } from "vitest";
import { chartIsDrawn } from "../support/browsers.mjs";
import { HOSTILE, HOSTILE_SHOWN, hostileJournal, htmlOn, manyKicks, sample } from "../support/html.js";
import { argus, minute, NOBODY, reportOn, tick, ticks } from "../support/logs.js";
import {
  AROUND_THE_GAP,
  chromiumPages,
  isPlottedAt,
  pointIn,
  readoutOf,
  rowsOf,
  shareAt,
  viewOf,
  WHOLE,
} from "../support/page.js";

const PHONE = { viewport: { width: 360, height: 800 }, hasTouch: true, isMobile: true };

const open = chromiumPages();
let overnight;
let daemon;

beforeAll(async () => {
  overnight = await htmlOn({}, [sample("overnight")]);
  daemon = await htmlOn({}, [sample("daemon.log")]);
});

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

  test("a click on a cell that holds 0 leaves the view alone", async () => {
    const page = await open(overnight);
    await page.click("#gaps a");
    await page.locator('#inputs td[data-key="0"]').first().click();
    expect(await viewOf(page)).toBe(AROUND_THE_GAP);
  });

  test("a double click resets the view, on a gap too", async () => {
    const page = await open(overnight);
    await page.click("#gaps a");
    await page.mouse.dblclick(...(await pointIn(page, "strip", 0.5)));
    expect(await viewOf(page)).toBe(WHOLE);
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
    expect(await readoutOf(page)).toMatch(
      /billing\/invoices .* kick: message; exit status 143 after .*daemon\.log:\d+/,
    );
  });
});

test("on a phone nothing overflows, a tap gives values, a tap on a gap zooms to it too, and a finger can drag", async () => {
  const page = await open(overnight, PHONE);
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(PHONE.viewport.width);
  await page.touchscreen.tap(...(await pointIn(page, "open", shareAt("05:30"))));
  expect(await readoutOf(page)).toContain("Open items 7");
  await page.touchscreen.tap(...(await pointIn(page, "strip", shareAt("05:30"))));
  expect(await viewOf(page)).toBe(AROUND_THE_GAP);
  expect(await readoutOf(page)).toContain("Gap: 12h 36m The daemon had stopped for an upgrade.");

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
  expect(await page.getAttribute(".lane-row .name", "title")).toBe(HOSTILE_SHOWN);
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
  expect((await page.locator("h1, .sequel").allInnerTexts()).join(" ")).toBe(
    (await reportOn({}, [sample("daemon.log")])).summary,
  );
  expect(await page.innerText("#timeline")).toMatch(/has not run.*active 100%/s);
  expect(await page.locator(".controls").isVisible()).toBe(false);
  const kicks = page.locator(".part", { hasText: "Each kick" });
  // The first ten, and a later one that the summary cites.
  expect(await kicks.locator("tbody tr:visible").count()).toBe(11);
  await kicks.locator("summary").click();
  expect(await kicks.locator("tbody tr:visible").count()).toBe(120);
});

describe("the address", () => {
  test("holds the view, for a copy of it and for a reload", async () => {
    const page = await open(overnight);
    await page.mouse.click(...(await pointIn(page, "strip", shareAt("06:00"))));
    // The driver's own copy of the address lags behind the page's.
    const hash = await page.evaluate(() => location.hash);
    expect(hash).toMatch(/^#from=2026-08-28T00:10:02[.\d]*Z&to=2026-08-28T16:57:46[.\d]*Z$/);
    expect(await viewOf(await open({ ...overnight, hash }))).toBe(AROUND_THE_GAP);
    await page.reload();
    await chartIsDrawn(page);
    expect(await viewOf(page)).toBe(AROUND_THE_GAP);
  });

  test("lets Back undo each zoom, also past a citation, and Forward redo it", async () => {
    const page = await open(overnight);
    await page.click(".citation a");
    await page.click("#gaps a");
    await page.keyboard.press("+");
    await page.keyboard.press("Shift+ArrowRight");
    for (const [move, view] of [
      ["goBack", AROUND_THE_GAP],
      ["goBack", WHOLE],
      ["goBack", WHOLE],
      ["goForward", WHOLE],
      ["goForward", AROUND_THE_GAP],
    ]) {
      await page[move]();
      await expect.poll(() => viewOf(page)).toBe(view);
    }
  });

  test.each([
    ["#from=2026-08-28T04:00+02:00&to=2026-08-28T03:00Z", "2026-08-28 02:00:00 to 03:00:00 (UTC) · 1h"],
    ["#from=1999-01-01&to=2999-01-01", WHOLE],
    ["#from=soon&to=%", WHOLE],
  ])("can be typed: %s", async (hash, view) => {
    expect(await viewOf(await open({ ...overnight, hash }))).toBe(view);
  });
});

describe("the sessions that a gap lost", () => {
  const NAMES = "coordinator, cart-tax, flaky-tests, db-migration, release-notes";

  test("are named in the table and on the strip, and marked on their lanes", async () => {
    const page = await open(overnight);
    expect(await page.innerText("#gaps")).toContain(NAMES);
    await page.mouse.move(...(await pointIn(page, "strip", shareAt("06:00"))));
    expect(await readoutOf(page)).toContain(`Lost: ${NAMES}.`);
    const marked = await page.locator(".lane-row:has(.mark.loss) .name").allInnerTexts();
    expect(marked.map((label) => label.split(" ")[0]).join(", ")).toBe(NAMES);
  });

  test("read as lost in a window that begins after the loss", async () => {
    const flags = ["--since", "2026-08-28T05:00", "--until", "2026-08-28T12:00"];
    const page = await open(await htmlOn({}, [sample("overnight"), ...flags]));
    await page.mouse.move(...(await pointIn(page, "lane", 0.2)));
    expect(await readoutOf(page)).toMatch(/coordinator lost at 02:16 .*upgrade \(daemon\.log:11\).* Live sessions 0/);
    expect(await page.locator(".lane-row .run").first().getAttribute("d")).toBe("");
  });
});

describe("a year with a gap every 60 hours", () => {
  let year;
  beforeAll(async () => {
    const isQuiet = (hour) => hour % 60 === 30 || (hour >= 4230 && hour < 4235);
    const hours = Array.from({ length: 8640 }, (_, hour) =>
      tick(60 * hour, { every: 3600, ...(isQuiet(hour) && NOBODY) }),
    );
    year = await htmlOn(hours);
  });

  test("zooms to the longest from a click on its label, which stands over its neighbours", async () => {
    const page = await open(year);
    const { x, y, width, height } = await page.locator("#stage .flag").boundingBox();
    await page.mouse.move(x + width - 2, y + height / 2);
    expect(await readoutOf(page)).toContain("Gap: 5h");
    await page.mouse.click(x + width - 2, y + height / 2);
    expect(await viewOf(page)).toBe("2027-02-20 05:10:00 to 11:50:00 (UTC) · 6h 40m");
  });

  test("has the longest first in the table, whose headings sort all of its rows", async () => {
    const page = await open(year);
    const firstAfter = async (heading) => {
      await page.locator("#gaps").getByRole("button", { name: heading }).click();
      return (await rowsOf(page, "#gaps"))[0];
    };
    expect((await rowsOf(page, "#gaps"))[0]).toMatch(/2027-02-20 05:00:00 .* 5h/);
    expect(await firstAfter("Last seen")).toContain("2026-08-29 05:00:00");
    expect(await firstAfter("Last seen")).toContain("2027-08-21 17:00:00");
    expect(await firstAfter("Length")).toContain(" 5h ");
    expect(await page.locator("#gaps [aria-sort]").allInnerTexts()).toEqual(["Length"]);
  });
});

describe("findings", () => {
  /** Thirty ordinary ends, then a crash of one worker and two of another, a kick, and a silence. */
  const EVENTFUL = [
    Array.from({ length: 30 }, (_, at) => [
      argus.start(60 * at, "9"),
      argus.exit(60 * at + 30, "9", "stopped=false err=<nil>"),
    ]),
    [argus.start(2000), argus.crash(2100), argus.start(2200), argus.crash(2900), argus.start(2901)],
    [argus.kick(3000), argus.exit(3001), argus.status(9000)],
  ];

  test("unfold from the badge in the summary's order, each with a link to its row and its time", async () => {
    const page = await open(await htmlOn(EVENTFUL));
    const { headlines, summary } = await reportOn(EVENTFUL);
    expect(await page.locator("#findings li:visible").count()).toBe(0);
    await page.getByText("3 findings").click();
    const listed = await page.locator("#findings li:visible").allInnerTexts();
    expect(listed).toEqual([`${headlines[0].says} input.log:62 · chart`, `${headlines[1].says} input.log:66 · chart`]);
    expect(summary).toContain(headlines[0].says);
    await page.locator("#findings").getByText("input.log:66").click();
    expect(await page.innerText("#kicks tr:target")).toContain("input.log:66");
    await page.locator("#findings").getByText("chart").last().click();
    expect(await viewOf(page)).toMatch(/00:49:55 to 00:50:0/);
  });

  test("are printed before routine exits", async () => {
    const page = await open(await htmlOn(EVENTFUL));
    await page.emulateMedia({ media: "print" });
    const kinds = (await rowsOf(page, "#exits")).map((row) => row.match(/crashed|ended/)[0]);
    expect(kinds).toEqual(["crashed", "crashed", ...Array(8).fill("ended")]);
  });

  test.each([true, false])(
    "lead from the headline to the cited row, which no fold hides (scripts: %s)",
    async (javaScriptEnabled) => {
      const isQuiet = (at) => at % 60 === 30 || (at > 2900 && at < 2990);
      const page = await open(await htmlOn(ticks(0, 3000, (at) => (isQuiet(at) ? NOBODY : {}))), { javaScriptEnabled });
      const cited = await page.innerText(".citation a");
      await page.click(".citation a");
      expect(await page.innerText("#evidence tr:target")).toContain(cited);
      await expect
        .poll(async () => (await page.locator("tr:target").boundingBox()).y)
        .toSatisfy((y) => y > 0 && y < 1000);
      if (javaScriptEnabled) await page.locator("#evidence").getByRole("button", { name: "At", exact: true }).click();
      await page.click("#gaps a");
      await page.emulateMedia({ media: "print" });
      expect((await rowsOf(page, "#evidence")).join()).toContain(cited);
    },
  );
});

test("a lone line between two silences parts them", async () => {
  const page = await open(await htmlOn([0, 1, 4320, 8640, 8641].map((at) => `${minute(at)} served`)));
  await page.mouse.move(...(await pointIn(page, "strip", 0.75)));
  expect(await readoutOf(page)).toContain("silent, 3d 2026-08-31 00:00:00 to 2026-09-03 00:00:00 Gap: 3d");
});

test("of 1,780 kicks, a late one has its file and line on its lane and in the table", async () => {
  const report = await htmlOn([manyKicks(1780), argus.kick(535_000, "5", HOSTILE.replaceAll(/[\s"]/g, ""))]);
  const at = (seconds) => minute(seconds / 60);
  const page = await open({ ...report, hash: `#from=${at(300 * 1775)}&to=${at(300 * 1775 + 200)}` });
  await page.mouse.move(...(await pointIn(page, "lane", 0.5)));
  expect(await readoutOf(page)).toMatch(/role-0 .* kick: .*after 1s \(input\.log:5327\)/);

  const kicks = page.locator(".part", { hasText: "Each kick" });
  await kicks.getByText("1,771 more rows").click();
  await expect.poll(() => kicks.locator("tbody tr").count()).toBe(1781);
  expect(await kicks.locator("tbody tr").nth(1775).innerText()).toMatch(/role-0.*input\.log:5327\s+input\.log:5328/s);
  expect(await kicks.locator("tbody tr").last().innerText()).toContain("</script><img");
  expect(await page.evaluate(() => document.images.length)).toBe(0);
});

describe("labels differ where they can be seen", () => {
  const HOSTS = [231, 232, 233].map((last) => `ip-10-0-12-${last}.eu-west-1.compute.internal`);
  const syslog = HOSTS.flatMap((host, index) =>
    [0, 20, 40].flatMap((at) => [
      `${minute(at + index)} ${host} systemd[1]: Started api.service - API.`,
      `${minute(at + 10 + index)} ${host} systemd[1]: api.service: Main process exited, code=exited, status=${index + 1}/X`,
    ]),
  ).sort();
  const journals = Object.fromEntries(
    HOSTS.map((host, index) => [`${index}.ndjson`, ticks(0, 20, { host, sessions: ["api"] })]),
  );

  test.each([
    ["journals", journals],
    ["one syslog", syslog],
  ])("for one service on three hosts, in %s", async (_, files) => {
    const page = await open(await htmlOn(files));
    for (const kind of ["strip", "lane"]) {
      const labels = page.locator(`.${kind}-row .label .name`);
      expect((await labels.allInnerTexts()).map((label) => label.match(/23\d/)?.[0])).toEqual(["231", "232", "233"]);
      expect(await labels.evaluateAll((all) => all.filter((one) => one.scrollWidth > one.clientWidth).length)).toBe(0);
    }
  });
});

test("a gap across a change of the clocks is given with offsets", async () => {
  const lines = ["00:30:00", "00:33:20", "01:26:40", "01:30:00"].map((time) => `2026-10-25T${time}Z served`);
  const page = await open(await htmlOn(lines, ["--tz", "Europe/London"]));
  await page.mouse.move(...(await pointIn(page, "strip", 0.5)));
  expect(await readoutOf(page)).toContain("2026-10-25 01:33:20 +01:00 to 01:26:40 +00:00");
  expect((await rowsOf(page, "#gaps"))[0]).toMatch(/01:33:20 \+01:00 01:26:40 \+00:00 53m 20s/);
  expect(await page.innerText(".period")).toContain("01:30:00 +01:00 to 01:30:00 +00:00");
});

describe("the agents sample", () => {
  let agents;
  beforeAll(async () => {
    agents = await htmlOn({}, [sample("agents")]);
  });

  async function readLane(label, from, to) {
    const page = await open({ ...agents, hash: `#from=${from}Z&to=${to}Z` });
    await page.locator(".lane-row", { hasText: label }).locator(".track").hover();
    return readoutOf(page);
  }

  test("has a stop on its lane, with its cause, its reset and its line", async () => {
    expect(await readLane("api/", "2026-08-28T02:00", "2026-08-28T04:00")).toMatch(
      /down, 7h 2m 2026-08-28 01:12:00 to 08:14:00 A usage limit was reached; reset at 03:00 \(a41c9e07\S+:20\)/,
    );
  });

  test("has a lost job on its lane, beside the kick that killed it", async () => {
    expect(await readLane("etl/", "2026-08-27T22:34", "2026-08-27T23:34")).toMatch(
      /23:04:01 lost job: b7k2m9x4q, after 1h 2m, killed.* 23:04:00 kick: idle/,
    );
  });

  test("has its summary and all of its chart on a laptop's first screen, and fits a phone", async () => {
    const { y, height } = await (await open(agents)).locator("#stage").boundingBox();
    expect(y + height).toBeLessThan(760);
    const phone = await open(agents, PHONE);
    expect(await phone.evaluate(() => document.documentElement.scrollWidth)).toBe(PHONE.viewport.width);
  });
});

test("quoted lines: the summary's is under it, and a citation leads to one that is folded away", async () => {
  const lines = [0, 1, 2, 3, 4, 5].flatMap((night) =>
    [0, 5, 10, 15, 20].map(
      (at) => `${minute(100 * night - night * night + at)} ${at < 20 ? "served" : `FATAL <b>${night}`}`,
    ),
  );
  const page = await open(await htmlOn(lines, ["--context", "1"]));
  expect(await page.innerText("header")).toMatch(/holds log text.*> 5\s+\S+ FATAL <b>0/s);
  expect(await page.locator(".passage:visible").count()).toBe(3);
  await page.locator("#gaps").getByText("input.log:25").click();
  expect(await page.locator("#log-text :target:visible").innerText()).toContain("FATAL <b>4");
});
