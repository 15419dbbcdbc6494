// What only the page can do for the sandbox: files in, pictures and links out, and full screen.

import { canvas, element } from "./dom.js";
import { download, files } from "./host.js";

/** @typedef {import("./ejecta_web.js").Sandbox} Sandbox */

/** As on the desktop. */
const LARGEST_FILE = 2 ** 30;
const picker = element("picker", HTMLInputElement);

/**
 * @param {Sandbox} sandbox
 * @param {File[]} chosen
 */
async function open(sandbox, chosen) {
  for (const file of chosen) {
    if (file.size > LARGEST_FILE) return sandbox.say(`${file.name} is larger than the limit of 1 GiB`, true);
    const buffer = await file.arrayBuffer().catch(() => undefined);
    if (!buffer) return sandbox.say(`${file.name} cannot be read. If it is a folder, choose the files in it`, true);
    files.set(file.name, new Uint8Array(buffer));
  }
  sandbox.openFiles(chosen.map((file) => file.name));
}

/**
 * @param {Sandbox} sandbox
 * @param {AbortSignal} signal ends the listening
 */
export function listen(sandbox, signal) {
  /** @param {DragEvent} event */
  const drop = (event) => {
    event.preventDefault();
    void open(sandbox, [...(event.dataTransfer?.files ?? [])]);
  };
  addEventListener("dragover", (event) => event.preventDefault(), { signal });
  addEventListener("drop", drop, { signal });
  picker.addEventListener("change", () => void open(sandbox, [...(picker.files ?? [])]).then(() => (picker.value = "")), { signal });
}

/**
 * @param {Sandbox} sandbox
 * @param {string} [name]
 * @returns {Promise<void>}
 */
export function screenshot(sandbox, name) {
  const usual = sandbox.drawScreenshot();
  // A canvas has its picture only until the task that drew it ends.
  return new Promise((resolve) => canvas.toBlob((blob) => resolve(blob ? download(name ?? usual, blob) : undefined)));
}

/** @param {Sandbox} sandbox */
async function share(sandbox) {
  const fragment = sandbox.link();
  if (!fragment) return;
  history.replaceState(null, "", `${location.pathname}#${fragment}`);
  const isCopied = await navigator.clipboard.writeText(location.href).then(() => true, () => false);
  sandbox.say(isCopied ? "The link is copied" : "The link is in the address bar", false);
}

/** @param {Sandbox} sandbox */
async function toggleFullScreen(sandbox) {
  try {
    await (document.fullscreenElement ? document.exitFullscreen() : document.documentElement.requestFullscreen());
  } catch {
    sandbox.say("This browser does not allow full screen here", true);
  }
}

/** @param {Sandbox} sandbox */
export function serve(sandbox) {
  /** @type {Record<string, (sandbox: Sandbox) => unknown>} */
  const services = { "full screen": toggleFullScreen, pick: () => picker.click(), screenshot, share };
  for (const request of sandbox.takeRequests()) services[request](sandbox);
}
