// Keys, the mouse and the lock of its pointer.

import { canvas } from "./dom.js";

/** @typedef {import("./ejecta_web.js").Sandbox} Sandbox */

/** What a browser's lines and pages of scrolling count for, in pixels. */
const WHEEL_UNITS = [1, 40, 400];
/** These stay the browser's: reloading, closing, full screen and its tools. Each has a twin. */
const BROWSERS_OWN = /^(F5|F11|F12|command [rqw])$/i;

const isLocked = () => document.pointerLockElement === canvas;
let hadMouse = false;

/**
 * Takes or frees the pointer when the sandbox takes or frees the mouse.
 * @param {Sandbox} sandbox
 * @param {boolean} isTouch
 */
export function followMouse(sandbox, isTouch) {
  if (hadMouse === sandbox.hasMouse) return;
  hadMouse = sandbox.hasMouse;
  sandbox.hidePointer();
  // A refusal comes as an event too.
  if (hadMouse && !isTouch) canvas.requestPointerLock()?.catch(() => {});
  if (!hadMouse && isLocked()) document.exitPointerLock();
}

/**
 * @param {Sandbox} sandbox
 * @param {AbortSignal} signal ends the listening
 */
export function listen(sandbox, signal) {
  /** @param {KeyboardEvent} event */
  const key = (event) => {
    const [command, isDown] = [(event.ctrlKey && !event.altKey) || event.metaKey, event.type === "keydown"];
    if (BROWSERS_OWN.test(command ? `command ${event.key}` : event.key)) return;
    sandbox.setModifiers(command, event.shiftKey, event.altKey);
    if (sandbox.key(event.code, event.key, isDown, event.repeat)) event.preventDefault();
    // macOS sends no release for a key that comes up while Cmd is down.
    if (isDown && event.metaKey) sandbox.key(event.code, event.key, false, false);
  };
  /** @param {MouseEvent} event */
  const button = (event) => {
    const isDown = event.type === "mousedown";
    if (event.button === 2) sandbox.grab(isDown);
    if (event.button !== 0) return;
    if (!isDown || !sandbox.hasMouse) sandbox.point(event.clientX, event.clientY, isDown);
    if (!isDown || sandbox.hasMouse || !sandbox.isInterface(event.clientX, event.clientY)) sandbox.fire(isDown);
    if (sandbox.hasMouse) sandbox.hidePointer();
    followMouse(sandbox, false);
  };
  /** @param {MouseEvent} event */
  const move = (event) => (sandbox.hasMouse ? sandbox.look(event.movementX, event.movementY) : sandbox.point(event.clientX, event.clientY));
  /** @param {WheelEvent} event */
  const wheel = (event) => {
    event.preventDefault();
    const isOnInterface = !sandbox.hasMouse && sandbox.isInterface(event.clientX, event.clientY);
    sandbox.scroll(-(event.deltaY || event.deltaX) * WHEEL_UNITS[event.deltaMode], isOnInterface);
  };
  addEventListener("keydown", key, { signal });
  addEventListener("keyup", key, { signal });
  canvas.addEventListener("mousedown", button, { signal });
  addEventListener("mouseup", button, { signal });
  addEventListener("mousemove", move, { signal });
  canvas.addEventListener("wheel", wheel, { signal, passive: false });
  addEventListener("contextmenu", (event) => event.preventDefault(), { signal });
  addEventListener("blur", () => sandbox.loseFocus(false), { signal });
  document.addEventListener("pointerlockchange", () => isLocked() || (hadMouse && sandbox.loseFocus(true)), { signal });
  document.addEventListener("pointerlockerror", () => sandbox.loseFocus(false), { signal });
}
