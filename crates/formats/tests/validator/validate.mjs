// Usage: node validate.mjs FILE.glb...
// Prints each error and warning that Khronos's validator finds, and fails if there is one.

import { readFile } from "node:fs/promises";
import validator from "gltf-validator";

const WARNING = 1; // Severities run from 0, an error, to 3, a hint.

for (const path of process.argv.slice(2)) {
  const { issues } = await validator.validateBytes(new Uint8Array(await readFile(path)), { maxIssues: 0 });
  for (const { code, pointer, message } of issues.messages.filter(({ severity }) => severity <= WARNING)) {
    console.log(`${path}: ${code} at ${pointer}: ${message}`);
  }
  if (issues.numErrors + issues.numWarnings === 0) {
    console.log(`${path}: valid`);
  } else {
    process.exitCode = 1;
  }
}
