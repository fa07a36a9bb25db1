// Giving input to gcconv.html as a user does.
import path from "node:path";
import { isFirefox, settled } from "./browser.mjs";
import { testdata } from "./program.mjs";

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
