// A service that checks and packs uploads, 200 a second: node uploads.js SECONDS [leak]
// With `leak`, it keeps a slice of one upload in four, and so that upload's whole Buffer.
const crypto = require("node:crypto");
const http = require("node:http");
const zlib = require("node:zlib");

const [seconds, fault] = process.argv.slice(2);
const kinds = [];
let uploads = 0;

const server = http.createServer(async (request, response) => {
  const parts = [];
  for await (const part of request) parts.push(part);
  const body = Buffer.concat(parts);
  if (fault === "leak" && ++uploads % 4 === 0) kinds.push(body.subarray(0, 4));
  const hash = crypto.createHash("sha1").update(body).digest("hex");
  response.end(JSON.stringify({ hash, packed: zlib.gzipSync(body, { level: 1 }).length }));
});

server.listen(0, "127.0.0.1", () => {
  const upload = Buffer.alloc(96 << 10, "a line of a document\n");
  const options = { host: "127.0.0.1", port: server.address().port, method: "POST" };
  setInterval(() => http.request(options, (response) => response.resume()).end(upload), 5);
  setTimeout(() => process.exit(0), seconds * 1000);
});
