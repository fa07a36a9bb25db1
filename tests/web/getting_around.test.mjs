// The report by keyboard, by finger, on a phone and on paper.
import assert from "node:assert/strict";
import fs from "node:fs";
import { createRequire } from "node:module";
import test from "node:test";
import { chartNamed, goTo, hash, settled, textOf, withReport } from "./browser.mjs";
import {} from "./program.mjs";
import {
  areaOf,
  CHANGE,
  chromiumOnly,
  click,
  dragAcross,
  goBack,
  LEAK,
  PHONE,
  placeOfLongest,
  press,
  PRESSURE,
  REQUESTS,
  timeRanges,
} from "./reader.mjs";

test("links, Back and reload keep the run and the zoom", () =>
  withReport(["scenarios/fleet"], async (page) => {
    await click(page, "pod3.");
    assert.equal(await textOf("h1"), "scenarios/fleet/pod3.log.gz");
    const [whole] = await timeRanges(page);
    await dragAcross(page, "Heap");
    const [address, [zoomed]] = [await hash(), await timeRanges(page)];
    assert.match(address, /^#run=\d+&from=[\d.]+&to=[\d.]+$/);
    await page.reload();
    await settled();
    assert.deepEqual(
      [await textOf("h1"), (await timeRanges(page))[0]],
      ["scenarios/fleet/pod3.log.gz", zoomed],
    );
    await click(page, "Show the whole run");
    assert.equal((await timeRanges(page))[0], whole);
    await goBack(page);
    assert.equal((await timeRanges(page))[0], zoomed);
    await goBack(page);
    await goBack(page);
    assert.equal(await textOf("h1"), "12 runs");
    await goTo("run=99&from=x&to=-1");
    assert.equal(await textOf("h1"), "12 runs");
  }));

test("the keyboard reads points, zooms, moves and goes back", () =>
  withReport([PRESSURE], async (page) => {
    for (
      let presses = 0;
      !(await page.evaluate(() => document.activeElement.matches(".chart")));
      ++presses
    ) {
      assert.ok(presses < 30);
      await page.keyboard.press("Tab");
    }
    await press(page, "ArrowRight", "ArrowRight");
    assert.match(await textOf(".tip:not([hidden])"), /ms: Pause .*\n[^]*serial-pressure\.log:\d+/);
    await press(page, "+", "+");
    const zoomed = await hash();
    assert.match(zoomed, /from=/);
    await page.keyboard.down("Shift");
    await press(page, "ArrowRight");
    await page.keyboard.up("Shift");
    assert.notEqual(await hash(), zoomed);
    await press(page, "Escape");
    assert.equal(await hash(), "");
  }));

test("a finger zooms, and tips fit a phone", chromiumOnly, async () => {
  await withReport(
    ["scenarios/slow-safepoints.log"],
    async (page) => {
      const chart = await chartNamed("Pauses and other");
      await chart.evaluate((box) => box.scrollIntoView({ block: "center" }));
      await page.touchscreen.tap(...(await placeOfLongest(chart)));
      const tip = await (await page.$(".tip:not([hidden])")).boundingBox();
      assert.ok(tip.x >= 0 && tip.x + tip.width <= PHONE.width);
      const { x, y } = await areaOf("Pauses and other");
      await page.touchscreen.touchStart(x + 40, y + 50);
      for (const across of [70, 100, 130]) await page.touchscreen.touchMove(x + across, y + 50);
      // A finger that lifts while it moves starts a fling, and the next tap then only stops that.
      await new Promise((resolve) => setTimeout(resolve, 300));
      await page.touchscreen.touchEnd();
      await settled();
      assert.match(await hash(), /from=/);
      await page.tap(".reset");
      await page.waitForFunction(() => location.hash === "");
    },
    PHONE,
  );
});

test("axe-core finds nothing above minor, in light and dark", async () => {
  const axe = fs.readFileSync(
    createRequire(import.meta.url).resolve("axe-core/axe.min.js"),
    "utf8",
  );
  for (const [args, address] of [
    [["scenarios/fleet"], ""],
    [["allocations/leak.jfr.gz"], "from=1&to=2"],
    [REQUESTS, ""],
    [CHANGE, ""],
  ]) {
    await withReport(args, async (page) => {
      await goTo(address);
      await page.addScriptTag({ content: axe });
      for (const theme of ["light", "dark"]) {
        const { violations } = await page.evaluate(() =>
          globalThis.axe.run({ resultTypes: ["violations"] }),
        );
        const faults = violations
          .filter(({ impact }) => impact !== "minor")
          .map(({ id, nodes }) => `${id}: ${nodes[0].html}`);
        assert.deepEqual(faults, [], `${args[0]}, ${theme}`);
        await page.click("#theme");
      }
    });
  }
});

test("a zoom by keyboard keeps the chosen pause", () =>
  withReport([PRESSURE], async (page) => {
    await (await chartNamed("Pauses and other")).focus();
    await press(page, "PageDown");
    const chosen = await textOf(".tip:not([hidden])");
    for (const key of "++++++-") {
      await press(page, key);
      assert.equal(await textOf(".tip:not([hidden])"), chosen);
    }
  }));

test("until its scripts have run, the page says that it is loading", () =>
  withReport([PRESSURE], async (page, file) => {
    fs.writeFileSync(file, fs.readFileSync(file, "utf8").replace('import "main.js";', ""));
    await page.reload();
    assert.equal((await textOf()).trim(), "Loading…");
  }));

// The cells and charts that reach past the card that they are in.
const cutOff = (page) =>
  page.$$eval("td, .tile span, .chart canvas", (parts) =>
    parts
      .filter(
        (part) =>
          part.getBoundingClientRect().right > part.closest(".card").getBoundingClientRect().right,
      )
      .map((part) => part.textContent),
  );
const WIDE_PAGES = [
  ["scenarios/fleet"],
  ["allocations/net8-server.nettrace"],
  [LEAK],
  REQUESTS,
  CHANGE,
];

test("no figure is cut off on a narrow screen", async () => {
  for (const args of WIDE_PAGES) {
    await withReport(
      args,
      async (page) => {
        assert.deepEqual(await cutOff(page), [], args[0]);
        assert.ok(
          await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth),
          args[0],
        );
      },
      { width: 340, height: 700 },
    );
  }
});

test("on paper it fits A4 at full size, so that no browser shrinks it", async () => {
  const A4_LESS_MARGINS = ((210 - 24) / 25.4) * 96;
  for (const args of WIDE_PAGES) {
    await withReport(
      args,
      async (page) => {
        // Firefox copies the page as soon as the event is over.
        const heights = await page.evaluate(() => {
          dispatchEvent(new Event("beforeprint"));
          return [...document.querySelectorAll(".chart")].map((chart) => chart.offsetHeight);
        });
        assert.ok(heights.length > 0 && Math.min(...heights) > 100, heights.join());
        await settled();
        assert.deepEqual(await cutOff(page), [], args[0]);
        assert.doesNotMatch(await page.$eval("body", (body) => body.innerText), /Drag/);
        assert.ok(
          (await page.$eval("body", (body) => body.scrollWidth)) <= A4_LESS_MARGINS,
          args[0],
        );
        const pixels = await page.$$eval("p, td, dd", (all) =>
          all.map((one) => parseFloat(getComputedStyle(one).fontSize)),
        );
        assert.ok(Math.min(...pixels) * 0.75 >= 9, `${Math.min(...pixels)} px`);
      },
      { width: 1600, height: 900 },
    );
  }
});
