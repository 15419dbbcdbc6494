// Times meshing and a demolition in WebAssembly and natively, each on one thread.
// `node bench.mjs SITE EJECTA` takes the folder that `scripts/web --build` wrote, and a release build of the program.

import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { resolve } from "node:path";
import { argv, platform } from "node:process";
import { pathToFileURL } from "node:url";

const RUNS = 3;
/** WebAssembly may take so many times as long. */
const TARGET = 2.5;
const DEMOLITION = "box -500 6 -500 500 36 500 air\nstep 300\n";
const [site, program] = argv.slice(2, 4).map((path) => resolve(path));

/** @type {typeof import("../site/ejecta_web.js")} */
const web = await import(pathToFileURL(resolve(site, "ejecta_web.js")).href);
await web.default({ module_or_path: readFileSync(resolve(site, "ejecta_web_bg.wasm")) });

/**
 * The last object that a command prints. On Linux it is held to one core, so that it starts no threads.
 * @param {string} line
 */
function native(line, input = "") {
  const [command, ...rest] = [...(platform === "linux" ? ["taskset", "-c", "0"] : []), program, ...line.split(" "), "--json"];
  return JSON.parse(execFileSync(command, rest, { input, encoding: "utf8" }).trim().split("\n").at(-1) ?? "");
}

/**
 * Prints the least time of each side, which run by turns.
 * @param {string} work
 * @param {(() => number)[]} sides natively, and in WebAssembly
 */
function compare(work, ...sides) {
  const runs = Array.from({ length: RUNS }, () => sides.map((side) => side()));
  const [here, there] = sides.map((_, side) => Math.min(...runs.map((run) => run[side])));
  const verdict = there > TARGET * here ? "missed" : "met";
  console.log(`${work.padEnd(28)} native ${here.toFixed(2)} ms, WebAssembly ${there.toFixed(2)} ms: ${(there / here).toFixed(2)} times, ${verdict}`);
}

for (const scene of ["terrain:256", "castle", "harbour"]) {
  const best = () => Math.min(...Array.from({ length: RUNS }, () => web.meshingMilliseconds(scene)));
  compare(`meshing ${scene}`, () => native(`mesh ${scene} --workers 1 --repeat ${RUNS}`).millis, best);
}
for (const scene of ["tower", "house", "castle"]) {
  for (const percentile of ["p50", "p99"]) {
    compare(
      `${percentile} tick of ${scene}`,
      () => native(`run ${scene} - --timing`, DEMOLITION).tick_ms[percentile],
      () => JSON.parse(web.tickMilliseconds(scene, DEMOLITION)).tick_ms[percentile],
    );
  }
}
