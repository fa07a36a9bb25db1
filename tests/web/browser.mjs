// Opens reports in a headless browser: Chromium, or Firefox if BROWSER_KIND is "firefox". They are
// found on the path, or named by CHROMIUM and FIREFOX.
import assert from "node:assert/strict";
import { execSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { after } from "node:test";
import { pathToFileURL } from "node:url";
import puppeteer from "puppeteer-core";
import { gcconv, scratch } from "./program.mjs";

export const isFirefox = process.env.BROWSER_KIND === "firefox";

export const downloads = path.join(scratch, "downloads");
fs.mkdirSync(downloads);

const found = (...names) =>
  execSync(names.map((name) => `command -v ${name}`).join(" || "), { encoding: "utf8" }).trim();
const browser = await puppeteer.launch(
  isFirefox
    ? {
        browser: "firefox",
        executablePath: process.env.FIREFOX ?? found("firefox-esr", "firefox"),
        extraPrefsFirefox: {
          "browser.download.folderList": 2,
          "browser.download.dir": downloads,
          "browser.download.alwaysOpenPanel": false,
        },
      }
    : {
        executablePath:
          process.env.CHROMIUM ?? found("chromium", "google-chrome", "chromium-browser"),
        downloadBehavior: { policy: "allow", downloadPath: downloads },
        args: [
          "--disable-gpu",
          "--disable-quic",
          "--disable-component-update",
          ...(process.getuid?.() === 0 ? ["--no-sandbox"] : []),
        ],
      },
);
after(() => browser.close());

const page = await browser.newPage();
let complaints = [];
page.on(
  "console",
  (message) => /willReadFrequently/.test(message.text()) || complaints.push(message.text()),
);
page.on("pageerror", (error) => complaints.push(error.message));
page.on(
  "request",
  (request) => /^(file|data|blob):/.test(request.url()) || complaints.push(request.url()),
);

// Waits until the page has followed its address.
export async function settled() {
  await page.evaluate(async () => {
    await new Promise((resolve) => setTimeout(resolve));
    for (const main = document.querySelector("main"); main.ariaBusy !== "false";)
      await new Promise(requestAnimationFrame);
  });
}

export async function goTo(hash) {
  await page.evaluate((to) => void (location.hash = to), hash);
  await settled();
}

// Calls `look` with the page of `file`, and fails on any console message, error or request.
export async function withPage(file, look, viewport = { width: 1200, height: 2400 }) {
  await page.goto("about:blank");
  complaints = [];
  await page.setViewport(viewport);
  await page.goto(pathToFileURL(file).href);
  await settled();
  await look(page, file);
  assert.deepEqual(complaints, []);
}

// For a test that sets out to cause some.
export const takeComplaints = () => complaints.splice(0);

let reports = 0;

// The same for the page of `gcconv report ARGUMENTS`.
export async function withReport(args, look, viewport) {
  const file = path.join(scratch, `report${++reports}.html`);
  gcconv("report", ...args, "-o", file);
  await withPage(file, look, viewport);
}

export const textOf = (selector = "main") => page.$eval(selector, (found) => found.innerText);
export const hash = () => page.evaluate(() => location.hash);
export const chartNamed = (title) => page.$(`.chart[aria-label^="${title}"]`);

// The figures within `scope`, as [metric, text].
export const figures = (scope) =>
  page.$$eval(`${scope} [data-metric]`, (spans) =>
    spans.map((span) => [span.dataset.metric, span.textContent]),
  );

// What `summary` prints for these metrics, for each run.
export function summaryTexts(args, metrics) {
  const rows = gcconv("summary", ...args, "--format", "markdown", "--columns", metrics.join())
    .trim()
    .split("\n")
    .slice(2);
  return rows.map((row) =>
    Object.fromEntries(
      row
        .split("|")
        .slice(1, -1)
        .map((cell, i) => [metrics[i], cell.trim().replace(/^(at least|at most|about) /, "")]),
    ),
  );
}

// The stops on the chart of stops, with whether each lies within the axes and was painted there.
export const drawnStops = () =>
  page.evaluate(() => {
    const { plot, series } = document.querySelector('.chart[aria-label^="Pauses and other"]')
      ?.drawn ?? { series: [] };
    const image = plot?.ctx.getImageData(0, 0, plot.ctx.canvas.width, plot.ctx.canvas.height);
    return series.flatMap(({ label, points }) =>
      points.map(({ x, end = x, y }) => {
        const { x: across, y: up } = plot.scales;
        const middle = (Math.max(x, across.min) + Math.min(end, across.max)) / 2;
        const [left, top] = [
          plot.valToPos(middle, "x", true),
          plot.valToPos(Math.max(y, up.min), "y", true),
        ];
        // The grid is pale, and all else is transparent. The point lies between four pixels.
        const painted = [
          [0, 0],
          [0, 1],
          [1, 0],
          [1, 1],
        ].some(([back, above]) => {
          const [red, green, blue, alpha] = image.data.subarray(
            4 * ((Math.round(top) - above) * image.width + Math.round(left) - back),
          );
          return alpha > 128 && Math.min(red, green, blue) < 200;
        });
        return {
          label,
          start: x,
          duration: y,
          visible:
            painted &&
            middle >= across.min &&
            middle <= across.max &&
            y <= up.max &&
            (y >= up.min || y === 0),
        };
      }),
    );
  });
