// Hands the sandbox's samples to Web Audio, a little ahead of time.

const RATE = 48_000;
/** The least and the most seconds that are queued. It follows the frames, so that slow ones leave no gaps. */
const LEAD = [0.06, 0.4];

/** @type {AudioContext | undefined} */
let context;
/** When what has been queued ends, in samples of the context's time. */
let queued = 0;
let lead = LEAD[0];

/** A browser lets sound start only from a click or a key. */
export function wake() {
  context ??= new AudioContext({ sampleRate: RATE, latencyHint: "interactive" });
  void context.resume();
}

/**
 * @param {import("./ejecta_web.js").Sandbox} sandbox
 * @param {number} seconds since the last frame
 */
export function feed(sandbox, seconds) {
  // Unheard sounds must end too, or they would all play at the first click.
  if (context?.state !== "running") return void sandbox.sound(Math.ceil(seconds * RATE));
  lead = Math.min(Math.max(LEAD[0], 0.98 * lead, 2 * seconds), LEAD[1]);
  queued = Math.max(queued, Math.ceil((context.currentTime + 0.01) * RATE));
  const length = Math.floor((context.currentTime + lead) * RATE) - queued;
  if (length <= 0) return;
  const [samples, buffer] = [sandbox.sound(length), context.createBuffer(2, length, RATE)];
  for (const side of [0, 1]) buffer.copyToChannel(Float32Array.from({ length }, (_, index) => samples[2 * index + side]), side);
  const source = new AudioBufferSourceNode(context, { buffer });
  source.connect(context.destination);
  source.start(queued / RATE);
  queued += length;
}
