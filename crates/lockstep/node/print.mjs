// Runs the WebAssembly build of ejecta-lockstep, and prints its table.

import { readFile } from "node:fs/promises";
import { argv, stdout } from "node:process";

/**
 * @typedef {object} Exports
 * @property {WebAssembly.Memory} memory
 * @property {() => number} table_start
 * @property {() => number} table_length
 */

const instance = new WebAssembly.Instance(new WebAssembly.Module(new Uint8Array(await readFile(argv[2]))));
const lockstep = /** @type {Exports} */ (/** @type {unknown} */ (instance.exports));
// Making the table grows the memory, which replaces its buffer.
const [start, length] = [lockstep.table_start() >>> 0, lockstep.table_length()];
stdout.write(new Uint8Array(lockstep.memory.buffer, start, length));
