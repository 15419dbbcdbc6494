// The elements of index.html, with their types.

/**
 * @template {HTMLElement} T
 * @param {string} id
 * @param {new () => T} kind
 * @returns {T}
 */
export function element(id, kind) {
  const found = document.getElementById(id);
  if (!(found instanceof kind)) throw new Error(`the page lacks its ${id}`);
  return found;
}

export const canvas = element("canvas", HTMLCanvasElement);

/**
 * Covers the sandbox with some words, which stay text whatever they hold.
 * @param {string} message
 * @param {"reload" | "clip"} offer
 */
export function cover(message, offer) {
  element("message", HTMLElement).textContent = message;
  element("progress", HTMLElement).hidden = true;
  element("cover", HTMLElement).hidden = element(offer, HTMLElement).hidden = false;
  element("reload", HTMLElement).onclick = () => location.reload();
  const clip = element("clip", HTMLVideoElement);
  if (offer === "clip") clip.src = clip.dataset.src ?? "";
  if (document.pointerLockElement) document.exitPointerLock();
}
