// Opens reports in headless Chromium, which is found on the path or named by CHROMIUM.
import assert from 'node:assert/strict';
import { execSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import test, { after } from 'node:test';
import { pathToFileURL } from 'node:url';
import puppeteer from 'puppeteer-core';
import { gcconv, scratch } from './program.mjs';

const found = () => execSync('command -v chromium || command -v google-chrome || command -v chromium-browser', { encoding: 'utf8' });
const browser = await puppeteer.launch({
  executablePath: process.env.CHROMIUM ?? found().trim(),
  args: ['--disable-gpu', '--disable-quic', '--disable-component-update', ...(process.getuid?.() === 0 ? ['--no-sandbox'] : [])],
});
after(() => browser.close());

// Calls `look` with the page, and fails on any console message, error or request.
async function withReport(input, look) {
  const file = path.join(scratch, 'report.html');
  gcconv('report', input, '-o', file);
  const url = pathToFileURL(file).href;
  const page = await browser.newPage();
  const complaints = [];
  page.on('console', (message) => complaints.push(message.text()));
  page.on('pageerror', (error) => complaints.push(error.message));
  page.on('request', (request) => request.url() === url || request.url().startsWith('data:') || complaints.push(request.url()));
  await page.setViewport({ width: 1200, height: 2000 });
  await page.goto(url);
  await look(page, file);
  assert.deepEqual(complaints, []);
  await page.close();
}

// Axes and grids are grey, so a strongly coloured pixel belongs to a series.
const colouredPixels = (page) => page.$$eval('.uplot canvas', (canvases) => canvases.map((canvas) => {
  const { data } = canvas.getContext('2d').getImageData(0, 0, canvas.width, canvas.height);
  let coloured = 0;
  for (let i = 0; i < data.length; i += 4) coloured += data[i + 3] > 100 && Math.abs(data[i] - data[i + 2]) > 50 ? 1 : 0;
  return coloured;
}));

const figures = (page, scope) => page.$$eval(`${scope} [data-metric]`, (spans) => spans.map((span) => [span.dataset.metric, span.textContent]));
const summaryText = (input, metric) => gcconv('summary', input, '--columns', metric, '--no-header').trim().split(/\s*\n\s*/);
const zoomRanges = (page) => page.evaluate('charts.filter((c) => c.chart.timeline).map((c) => [c.plot.scales.x.min, c.plot.scales.x.max].join())');

for (const input of ['scenarios/fleet/pod3.log.gz', 'scenarios/zgc-stalls.log.gz', 'jfr/jdk21-g1-debug.jfr', 'dotnet/net6-ws-background.nettrace']) {
  test(`the report of ${input} has its charts and summary's figures`, () => withReport(input, async (page) => {
    const charts = await colouredPixels(page);
    assert.ok(charts.length >= 5 && charts.every((pixels) => pixels > 20), `coloured pixels: ${charts}`);
    const shown = await figures(page, '#run');
    assert.ok(shown.length >= 7);
    for (const [metric, text] of shown) assert.deepEqual([text], summaryText(input, metric), metric);
  }));
}

test('a folder gets a table that sorts, and opens a run', () => withReport('scenarios/fleet', async (page) => {
  const pauses = (await figures(page, '#overview')).filter(([metric]) => metric === 'pauses').map(([, text]) => text);
  assert.deepEqual(pauses, summaryText('scenarios/fleet', 'pauses'));
  await page.click('#overview th:nth-last-child(2) button');
  await page.click('#overview tbody tr');
  assert.equal(await page.$eval('h1', (title) => title.textContent), 'scenarios/fleet/pod3.log.gz');
  assert.ok((await colouredPixels(page)).every((pixels) => pixels > 20));
}));

test('charts zoom together, and show a record on hover', () => withReport('scenarios/fleet/pod3.log.gz', async (page) => {
  const [whole] = await zoomRanges(page);
  const area = await (await page.$('.u-over')).boundingBox();
  await page.mouse.move(area.x + 300, area.y + 90);
  await page.waitForFunction(() => /GC \d+/.test(document.querySelector('.tip').textContent));
  await page.mouse.down();
  await page.mouse.move(area.x + 600, area.y + 90, { steps: 3 });
  await page.mouse.up();
  const zoomed = new Set(await zoomRanges(page));
  assert.ok(zoomed.size === 1 && !zoomed.has(whole), [...zoomed].join(' '));
  await page.mouse.click(area.x + 300, area.y + 90, { count: 2 });
  assert.deepEqual([...new Set(await zoomRanges(page))], [whole]);
}));

test('markup in the input stays text', () => {
  const cause = '</script><img src=x onerror=console.log`1`>';
  const log = path.join(scratch, '<b>.log');
  fs.writeFileSync(log, `[1.000s][info][gc] GC(0) Pause Young (${cause}) 9M->1M(40M) 1.000ms\n`);
  return withReport(log, async (page) => {
    assert.equal(await page.$('img, b'), null);
    assert.ok((await page.$eval('#run', (run) => run.textContent)).includes(cause));
  });
});

test('a million pauses stay under 3 MB, and the longest are drawn', () => {
  const log = path.join(scratch, 'million.log');
  // The 200 longest come in one burst, where thinning by time alone would keep one of them.
  const length = (i) => (i >= 5e5 && i < 5e5 + 200 ? 50 + (i % 200) / 10 : 1 + (i * 7919 % 1000) / 100);
  const kinds = ['Young (Normal)', 'Young (Mixed)', 'Full'];
  const line = (i) => `[${(1 + i / 10).toFixed(3)}s] GC(${i}) Pause ${kinds[i % 3]} (G1 Evacuation Pause) ${90 + i % 9}M->${i % 70}M(128M) ${length(i).toFixed(3)}ms\n`;
  fs.writeFileSync(log, Array.from({ length: 1e6 }, (_, i) => line(i)).join(''));
  return withReport(log, async (page, file) => {
    assert.ok(fs.statSync(file).size < 3e6);
    assert.equal(await page.evaluate('charts[1].chart.series.flatMap((s) => s.points).filter((p) => p[1] >= 50).length'), 200);
  });
});
