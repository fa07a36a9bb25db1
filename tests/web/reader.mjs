// What the tests of the report share: some inputs, and what a reader does with mouse and keyboard.
import fs from "node:fs";
import path from "node:path";
import { chartNamed, isFirefox, settled, textOf } from "./browser.mjs";
import { scratch } from "./program.mjs";

export const PRESSURE = "jdk8/serial-pressure.log";
export const LEAK = "service/g1-leak.log.gz";
export const REQUESTS = ["requests/half.log.gz", "--from", "requests/half.jtl.gz"];
export const sideOf = (name) =>
  [1, 2, 3, 4, 5].map((number) => `scenarios/release/${name}${number}.log.gz`);
export const CHANGE = ["--base", ...sideOf("base"), "--new", ...sideOf("cand")];
export const PHONE = {
  width: 360,
  height: 740,
  hasTouch: true,
  isMobile: true,
  deviceScaleFactor: 2,
};
export const chromiumOnly = { skip: isFirefox };

export const areaOf = async (title) => (await (await chartNamed(title)).$(".u-over")).boundingBox();
export const timeRanges = (page) =>
  page.$$eval('.chart[aria-label*="zoom"]', (boxes) =>
    boxes.map(({ drawn: { plot } }) => `${plot.scales.x.min} ${plot.scales.x.max}`),
  );

export async function click(page, text) {
  await (await page.$(`::-p-text(${text})`)).click();
  await settled();
}

export async function press(page, ...keys) {
  for (const key of keys) {
    await page.keyboard.press(key);
    await settled();
  }
}

export async function dragAcross(page, title) {
  const { x, y, width } = await areaOf(title);
  await page.mouse.move(x + 0.3 * width, y + 60);
  await page.mouse.down();
  await page.mouse.move(x + 0.5 * width, y + 60, { steps: 3 });
  await page.mouse.up();
  await settled();
}

// Where the longest stop is on the screen.
export const placeOfLongest = (chart) =>
  chart.evaluate(({ drawn: { plot, series } }) => {
    const { x, end, y } = series
      .flatMap(({ points }) => points)
      .reduce((a, b) => (b.y > a.y ? b : a));
    const { left, top } = plot.over.getBoundingClientRect();
    return [left + plot.valToPos((x + end) / 2, "x"), top + plot.valToPos(y, "y")];
  });

export async function tipOfLongest(page) {
  await page.mouse.move(...(await placeOfLongest(await chartNamed("Pauses and other"))));
  return textOf(".tip:not([hidden])");
}

export function writeLog(name, lines) {
  const file = path.join(scratch, name);
  fs.mkdirSync(path.dirname(file), { recursive: true });
  fs.writeFileSync(file, `${lines.join("\n")}\n`);
  return file;
}

export async function goBack(page) {
  await page.evaluate(
    () =>
      new Promise((resolve) => {
        addEventListener("hashchange", () => resolve(), { once: true });
        history.back();
      }),
  );
  await settled();
}

// The points of a chart's series, as [x, y]. A break in a line has a y of null.
export const pointsOf = async (title, label) =>
  JSON.parse(
    await (
      await chartNamed(title)
    ).evaluate(
      ({ drawn }, wanted) =>
        JSON.stringify(
          drawn.series
            .filter((series) => series.label.startsWith(wanted))
            .flatMap(({ points }) => points.map(({ x, y }) => [x, y])),
        ),
      label,
    ),
  );

export const cellsOf = (page, selector) =>
  page.$$eval(selector, (cells) => cells.map((cell) => cell.textContent));
