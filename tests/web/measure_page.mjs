// Drops a log on gcconv.html, and prints how long its report took and the browser's memory. Linux only.
//
//   GCCONV_DIST=dist [BROWSER_KIND=firefox] node tests/web/measure_page.mjs LOG
import fs from "node:fs";
import path from "node:path";
import test from "node:test";
import { textOf, withPage } from "./browser.mjs";
import { drop, PAGE } from "./dropping.mjs";

function contentOrNothing(file) {
  try {
    return fs.readFileSync(file, "utf8");
  } catch {
    return ""; // the process has ended
  }
}

// Of a process and all below it, without what they share with files.
function anonymousMebibytes(root) {
  const processes = fs
    .readdirSync("/proc")
    .filter(Number)
    .map((pid) => {
      const status = contentOrNothing(`/proc/${pid}/status`);
      const field = (name) =>
        Number(status.match(new RegExp(`^${name}:\\s*(\\d+)`, "m"))?.[1] ?? 0);
      return { pid: Number(pid), parent: field("PPid"), size: field("RssAnon") / 1024 };
    });
  const sizeUnder = (pid) =>
    processes.reduce(
      (sum, one) =>
        sum + (one.pid === pid ? one.size : one.parent === pid ? sizeUnder(one.pid) : 0),
      0,
    );
  return Math.round(sizeUnder(root));
}

test("a large log", () =>
  withPage(
    PAGE,
    async (page) => {
      const { pid } = page.browser().process();
      const before = anonymousMebibytes(pid);
      let peak = before;
      const watch = setInterval(() => (peak = Math.max(peak, anonymousMebibytes(pid))), 250);
      const start = performance.now();
      await drop(page, path.resolve(process.argv[2])).finally(() => clearInterval(watch));
      console.log(
        `${((performance.now() - start) / 1e3).toFixed(1)} s; ${before} MiB before, and ${peak} MiB at the most`,
      );
      console.log((await textOf(".tiles")).replace(/\s+/g, " "));
    },
    { width: 1200, height: 900 },
  ));
