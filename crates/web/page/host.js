// What the WebAssembly module calls. The worker and the benchmark load this too, so it touches no page until it is asked to.

import * as store from "./store.js";

/**
 * The files that were dropped, and the recovery saves. None of them leaves the machine.
 * @type {Map<string, Uint8Array<ArrayBuffer>>}
 */
export const files = new Map();

/**
 * The fragment of the link that leads to each recovery save.
 * @type {Map<string, string | undefined>}
 */
export const links = new Map();

/** @type {{module?: WebAssembly.Module, panic?: string, warn: (text: string) => void}} */
export const shared = { warn: () => {} };

/** How often a load is looked in on, in milliseconds. */
const POLL = 100;
let lastReport = 0;

export function now() {
  return performance.now();
}

/** @param {string} path */
export function readFile(path) {
  return files.get(path);
}

/** @param {string} path */
export function linkTo(path) {
  return links.get(path);
}

/**
 * @param {string} path
 * @param {string | undefined} fragment
 */
export function setLinkTo(path, fragment) {
  links.set(path, fragment);
}

/** @param {string | undefined} scene */
export function showInAddress(scene) {
  const address = Object.assign(new URL(location.href), { hash: "" });
  if (scene) address.searchParams.set("scene", scene);
  else address.searchParams.delete("scene");
  history.replaceState(null, "", address);
}

export function listFiles() {
  return [...files.keys()];
}

/**
 * @param {string} path
 * @param {Uint8Array<ArrayBuffer>} bytes
 */
export function writeFile(path, bytes) {
  if (!path.startsWith(store.FOLDER)) return download(path, new Blob([bytes]));
  files.set(path, bytes);
  store.keep(path, bytes, links.get(path)).catch((/** @type {Error} */ error) => {
    const why = error.name === "QuotaExceededError" ? "is full" : `cannot be used (${error.name})`;
    shared.warn(`The browser's storage ${why}, so this work will not survive a reload. Save it with J or from the menu`);
  });
}

/**
 * @param {string} name
 * @param {Blob} blob
 */
export function download(name, blob) {
  const href = URL.createObjectURL(blob);
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/**
 * @param {string} request
 * @param {(share: number) => boolean} advance returns false once the load is no longer wanted
 * @param {(bytes: Uint8Array | undefined, failure: string) => void} done
 */
export function loadInWorker(request, advance, done) {
  const worker = new Worker(new URL("worker.js", import.meta.url), { type: "module" });
  let share = 0;
  const timer = setInterval(() => advance(share) || end(undefined, "it was cancelled"), POLL);
  /** @type {typeof done} */
  const end = (bytes, failure) => {
    clearInterval(timer);
    worker.onmessage = worker.onerror = null;
    worker.terminate();
    done(bytes, failure);
  };
  worker.onmessage = ({ data }) => (typeof data === "number" ? (share = data) : end(data.bytes, data.failure ?? ""));
  worker.onerror = () => end(undefined, "the scene could not be loaded, because the page's worker did not start; reload the page");
  worker.postMessage({ module: shared.module, files, request });
}

/** @param {number} share */
export function reportProgress(share) {
  if (now() < lastReport + POLL) return;
  lastReport = now();
  postMessage(share);
}

/** @param {string} message */
export function notePanic(message) {
  shared.panic ??= message;
}

export { leaveWork, newRecoveryPath, readSettings, writeSettings } from "./store.js";
