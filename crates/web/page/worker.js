// Loads one scene in a copy of the module, so that the page stays alive meanwhile.

import init, { load } from "./ejecta_web.js";
import { files, shared } from "./host.js";

onmessage = async ({ data }) => {
  try {
    for (const [path, bytes] of data.files) files.set(path, bytes);
    await init({ module_or_path: data.module });
    const bytes = load(data.request);
    postMessage({ bytes }, { transfer: [bytes.buffer] });
  } catch (error) {
    const isTrap = error instanceof WebAssembly.RuntimeError;
    postMessage({ failure: shared.panic ?? (isTrap ? "the scene does not fit in the browser's memory" : /** @type {Error} */ (error).message) });
  }
};
