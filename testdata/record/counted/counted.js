// For each number that it reads, allocates that many MiB. At the end it prints its collections. A
// negative number is kept.
const profiler = new (require("v8").GCProfiler)();
profiler.start();
const kept = [];
let last;
for (const word of require("fs").readFileSync(0, "utf8").split("\n")) {
  for (let i = 0; i < Math.abs(Number(word)) * 256; i++) {
    last = new Array(512).fill(i);
    if (Number(word) < 0) kept.push(last);
  }
}
console.log(profiler.stop().statistics.filter(({ gcType }) => /Scavenge|MarkSweep/.test(gcType)).length);
