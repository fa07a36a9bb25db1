// Emscripten takes every path for UTF-8, and loses the whole folder that has a name which is not. So
// such a name's high bytes go through the program as characters of private use.
import { isUtf8 } from "node:buffer";
import fs from "node:fs";

const STAND_IN = 0xf700;
const STAND_INS = /([\uf780-\uf7ff])/;

/** @param {Buffer} name */
function asText(name) {
  if (isUtf8(name) && !STAND_INS.test(name.toString())) return name.toString();
  return String.fromCharCode(...[...name].map((byte) => (byte < 0x80 ? byte : STAND_IN + byte)));
}

/** @param {string} path */
function asBytes(path) {
  const parts = path.split(STAND_INS);
  return Buffer.concat(
    parts.map((part, i) =>
      i % 2 === 0 ? Buffer.from(part) : Buffer.of(part.charCodeAt(0) - STAND_IN),
    ),
  );
}

/** Changes `fs`, for this thread only. */
export function allowAnyFileName() {
  const { readdirSync } = fs;
  const list = (/** @type {string} */ path) => readdirSync(asBytes(path), "buffer").map(asText);
  Object.assign(fs, { readdirSync: list });
  for (const name of /** @type {const} */ (["lstatSync", "statSync", "openSync", "readlinkSync"])) {
    /** @type {(path: Buffer, ...rest: any[]) => unknown} */
    const call = fs[name];
    Object.assign(fs, {
      [name]: (/** @type {string} */ path, /** @type {unknown[]} */ ...rest) =>
        call(asBytes(path), ...rest),
    });
  }
}
