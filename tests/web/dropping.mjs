// What the tests of gcconv.html share. GCCONV_DIST names the folder that scripts/release wrote it to.
import assert from "node:assert/strict";
import fs from "node:fs";
import { createServer } from "node:http";
import path from "node:path";
import { gunzipSync } from "node:zlib";
import { figures, isFirefox, settled, summaryTexts, textOf, withPage } from "./browser.mjs";
import { gcconv, testdata } from "./program.mjs";

export const PAGE = path.join(process.env.GCCONV_DIST, "gcconv.html");

// Waits for the command that the last step began.
export async function finished(page) {
  await page.waitForSelector(".desk[aria-busy=false]", { timeout: 600e3 });
  await settled();
}

// Chromium takes a real drag. In Firefox the event is made in the page, of files that are on disk.
export async function drop(page, ...names) {
  const files = names.map((name) => path.resolve(testdata, name));
  if (isFirefox) {
    const input = await page.evaluateHandle(() =>
      Object.assign(document.createElement("input"), { type: "file", multiple: true }),
    );
    await input.uploadFile(...files);
    await input.evaluate(({ files: chosen }) => {
      const dataTransfer = new DataTransfer();
      for (const file of chosen) dataTransfer.items.add(file);
      document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
    });
  } else {
    const session = await page.createCDPSession();
    await page.evaluate(
      () =>
        void (globalThis.begun = new Promise((resolve) =>
          new MutationObserver(() => resolve()).observe(document.querySelector(".desk"), {
            attributes: true,
          }),
        )),
    );
    for (const type of ["dragEnter", "dragOver", "dragOver", "drop"]) {
      await session.send("Input.dispatchDragEvent", {
        type,
        x: 200,
        y: 200,
        data: { items: [], files, dragOperationsMask: 1 },
      });
    }
    await page.evaluate(() => globalThis.begun);
  }
  await finished(page);
}

// By way of the clipboard, with nothing in focus.
export async function paste(page, text) {
  await page.$eval(
    "#lines",
    (box, lines) => {
      box.value = lines;
      box.focus();
      box.select();
    },
    text,
  );
  await page.keyboard.down("Control");
  await page.keyboard.press("c");
  await page.$eval("#lines", (box) => {
    box.value = "";
    box.blur();
  });
  await page.keyboard.press("v");
  await page.keyboard.up("Control");
  await finished(page);
}

export const onPage = (look) => withPage(PAGE, look);
export const contentOf = (name) => {
  const bytes = fs.readFileSync(path.resolve(testdata, name));
  return (name.endsWith(".gz") ? gunzipSync(bytes) : bytes).toString();
};

// The page of the first run has the figures and the findings that the command gives.
export async function assertAsCommand(page, input) {
  if (await page.$(".runs")) {
    await page.evaluate(() => (location.hash = "run=1"));
    await settled();
  }
  const shown = Object.fromEntries(await figures(".tiles"));
  assert.ok(Object.keys(shown).length > 0);
  assert.deepEqual(shown, summaryTexts([input], Object.keys(shown))[0]);
  const { findings } = JSON.parse(gcconv("diagnose", input, "--format", "json"));
  const text = await textOf(".findings:not(#messages)");
  for (const { rule } of findings.filter(({ run }) => run === 1))
    assert.ok(text.includes(rule), rule);
}

// Calls `use` with the address of a server of the test's own, which answers with the page.
export async function withServer(use) {
  const served = [];
  const server = createServer((request, response) => {
    served.push(request.url);
    response.setHeader("Content-Type", "text/html").end(fs.readFileSync(PAGE));
  });
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  try {
    await use(`http://127.0.0.1:${server.address().port}/`);
  } finally {
    server.close();
    server.closeAllConnections();
  }
  return served;
}
