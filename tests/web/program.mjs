// What the web tests share: the built program, the recordings and a scratch folder.
import { execFileSync, spawnSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { fileURLToPath } from "node:url";

export const here = path.dirname(fileURLToPath(import.meta.url));
export const testdata = path.join(here, "../../testdata");
export const scratch = fs.mkdtempSync(path.join(os.tmpdir(), "gcconv-web-"));
process.on("exit", () => fs.rmSync(scratch, { recursive: true, force: true }));

export function gcconv(...args) {
  return execFileSync(process.env.GCCONV, [...args, "-q"], {
    cwd: testdata,
    encoding: "utf8",
    maxBuffer: 1 << 28,
  });
}

// For a command whose messages or exit status matter.
export function attempt(...args) {
  return spawnSync(process.env.GCCONV, args, {
    cwd: testdata,
    encoding: "utf8",
    maxBuffer: 1 << 28,
  });
}
