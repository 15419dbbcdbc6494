// Loads the module, runs its frames, and offers `window.ejecta`.

import * as audio from "./audio.js";
import { canvas, cover, element } from "./dom.js";
import init, { Sandbox } from "./ejecta_web.js";
import { files, links, shared } from "./host.js";
import * as input from "./input.js";
import * as requests from "./requests.js";
import * as store from "./store.js";
import * as touch from "./touch.js";

const NO_WEBGPU =
  "Ejecta needs WebGPU, which this browser lacks or has switched off. It runs in Chrome and Edge 113, Safari 26, " +
  "Firefox 141 on Windows, and later versions, on a page that is served over HTTPS. This is what it looks like:";
/** After a stall or a time in the background, a frame counts no more seconds than this. */
const LONGEST_FRAME = 0.25;

/** Ends all frames and listening. After a panic, nothing in the module can be trusted. */
const life = new AbortController();

/** @param {unknown} error */
function fail(error) {
  if (life.signal.aborted) return;
  const cause = shared.panic ?? (error instanceof Error ? error.message : String(error));
  life.abort(new Error(cause));
  cover("Ejecta has stopped. Reloading brings back your work as it was last kept.", "reload");
  element("cause", HTMLElement).textContent = `The cause: ${cause}`;
}

async function compile() {
  const [response, bar] = [await fetch(new URL("ejecta_web_bg.wasm", import.meta.url)), element("progress", HTMLProgressElement)];
  if (!response.ok || !response.body) throw new Error(`its program could not be downloaded (status ${response.status})`);
  const counter = new TransformStream({
    transform(chunk, controller) {
      bar.value += chunk.length;
      controller.enqueue(chunk);
    },
  });
  // A plain server may not know the type.
  return WebAssembly.compileStreaming(new Response(response.body.pipeThrough(counter), { headers: { "Content-Type": "application/wasm" } }));
}

/**
 * @param {Sandbox} sandbox
 * @param {number} seconds
 */
function frame(sandbox, seconds) {
  touch.show(sandbox);
  const [width, height] = [canvas.clientWidth, canvas.clientHeight].map((side) => Math.round(side * devicePixelRatio));
  sandbox.frame(seconds, width, height, devicePixelRatio);
  audio.feed(sandbox, seconds);
  input.followMouse(sandbox, touch.isTouch);
  requests.serve(sandbox);
  if (document.title !== sandbox.title) document.title = sandbox.title;
  for (const message of sandbox.takeMessages()) console.info((element("log", HTMLElement).textContent = message));
  element("cover", HTMLElement).hidden = true;
}

/** @param {Sandbox} sandbox */
async function runFrames(sandbox) {
  // A hidden page gets no frames, which pauses it.
  for (let last = performance.now(); !life.signal.aborted; ) {
    const time = await new Promise(requestAnimationFrame);
    if (!life.signal.aborted) frame(sandbox, Math.min(Math.max(time - last, 0) / 1000, LONGEST_FRAME));
    last = time;
  }
}

/** Lets the page have a turn. A timer would be slowed to a second in the background. */
function breathe() {
  const { port1, port2 } = new MessageChannel();
  port2.postMessage(null);
  return new Promise((resolve) => (port1.onmessage = resolve));
}

/** @param {() => boolean} holds */
async function until(holds) {
  while ((life.signal.throwIfAborted(), !holds())) await new Promise((resolve) => setTimeout(resolve, 20));
}

async function start() {
  if (!(await navigator.gpu?.requestAdapter())) {
    life.abort(new Error(NO_WEBGPU));
    cover(NO_WEBGPU, "clip");
    throw life.signal.reason;
  }
  const [module, saves] = await Promise.all([compile(), store.saves().catch(() => [])]);
  await init({ module_or_path: (shared.module = module) });
  for (const { path, bytes, link } of saves) {
    files.set(path, bytes);
    links.set(path, link);
  }
  const [query, work, { signal }] = [new URLSearchParams(location.search), store.work(), life];
  const kept = work !== undefined && files.has(work) ? work : undefined;
  const sandbox = await Sandbox.open(canvas, kept, location.hash.slice(1), query.get("scene"), query.has("paused"));
  shared.warn = (text) => signal.aborted || sandbox.say(text, true);
  if (work !== kept) shared.warn("The work of this tab is no longer in the browser's storage");
  for (const part of [input, touch, requests]) part.listen(sandbox, signal);
  for (const type of ["pointerup", "keydown"]) addEventListener(type, audio.wake, { signal });
  for (const type of ["visibilitychange", "beforeunload"]) addEventListener(type, () => sandbox.keep(), { signal });
  addEventListener("hashchange", () => (sandbox.keep(), store.leaveWork(), location.reload()), { signal });
  runFrames(sandbox).catch((error) => {
    fail(error);
    // A lost device leaves the world whole.
    if (!shared.panic && !(error instanceof WebAssembly.RuntimeError)) sandbox.keep();
  });
  await until(() => !sandbox.isLoading);
  return sandbox;
}

const started = start();
started.catch(fail);
addEventListener("error", ({ error }) => error instanceof WebAssembly.RuntimeError && fail(error));

/** @param {string} text */
async function play(text) {
  const [sandbox, reports] = [await started, /** @type {unknown[]} */ ([])];
  await until(() => !sandbox.isLoading);
  sandbox.beginRun(text);
  for (let slice; (slice = sandbox.continueRun()); life.signal.throwIfAborted()) {
    const { report, screenshot } = JSON.parse(slice);
    if (report) reports.push(report);
    await (screenshot ? requests.screenshot(sandbox, screenshot) : breathe());
  }
  return reports;
}

/** @type {Promise<unknown>} */
let queue = Promise.resolve();
const ready = started.then(() => {});
ready.catch(() => {});

Object.assign(window, {
  ejecta: {
    /** Resolves once the first scene is there. */
    ready,
    /**
     * Plays script lines with the clock stopped, after any earlier ones, and gives their reports.
     * @param {string} text
     */
    run(text) {
      const reports = queue.then(() => play(String(text)));
      queue = reports.catch((error) => error instanceof WebAssembly.RuntimeError && fail(error));
      return reports;
    },
  },
});
