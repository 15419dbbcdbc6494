// Fingers: one on the left moves, one on the right looks, and buttons do the rest.

import { canvas, element } from "./dom.js";

/** @typedef {import("./ejecta_web.js").Sandbox} Sandbox */

/** The counts of a mouse that a CSS pixel of dragging stands for. */
const LOOK_SPEED = 2.2;
/** The stick acts from this many pixels off its middle. */
const DEAD_ZONE = 14;
/** The share of the width in which a finger is the stick. */
const STICK_SIDE = 0.4;

const [controls, stick] = [element("touch", HTMLElement), element("stick", HTMLElement)];
export let isTouch = matchMedia("(pointer: coarse)").matches;

/** @param {Sandbox} sandbox */
export function show(sandbox) {
  sandbox.setTouch(isTouch);
  controls.hidden = !isTouch || sandbox.hasPanel;
}

/**
 * What a finger does as it moves, from where it came down until it is lifted.
 * @param {Sandbox} sandbox
 * @param {PointerEvent} start
 * @returns {(event: PointerEvent, isOver: boolean) => void}
 */
function gesture(sandbox, start) {
  let last = start;
  if (sandbox.isInterface(start.clientX, start.clientY)) {
    sandbox.point(start.clientX, start.clientY, true);
    return (event, isOver) => {
      sandbox.point(event.clientX, event.clientY, isOver ? false : undefined);
      if (isOver) sandbox.hidePointer();
    };
  }
  takeMouse(sandbox);
  if (start.clientX > STICK_SIDE * innerWidth) {
    return (event, isOver) => {
      if (!isOver) sandbox.look(LOOK_SPEED * (event.clientX - last.clientX), LOOK_SPEED * (event.clientY - last.clientY));
      last = event;
    };
  }
  Object.assign(stick.style, { left: `${start.clientX}px`, top: `${start.clientY}px` });
  return (event, isOver) => {
    const [right, down] = isOver ? [0, 0] : [event.clientX - start.clientX, event.clientY - start.clientY];
    for (const [position, way] of Object.entries({ KeyD: right, KeyA: -right, KeyS: down, KeyW: -down })) {
      sandbox.key(position, "", false, false);
      if (way > Math.max(DEAD_ZONE, 0.4 * Math.hypot(right, down))) sandbox.key(position, "", true, false);
    }
    stick.hidden = isOver;
  };
}

/** @param {Sandbox} sandbox */
function takeMouse(sandbox) {
  if (!sandbox.hasMouse) [true, false].forEach((isDown) => sandbox.fire(isDown));
}

/**
 * @param {Sandbox} sandbox
 * @param {DOMStringMap} what the button's data
 * @param {boolean} isDown
 */
function press(sandbox, { button, position = "", key = "" }, isDown) {
  if (isDown && button) takeMouse(sandbox);
  if (button === "fire") sandbox.fire(isDown);
  else if (button === "grab") sandbox.grab(isDown);
  else sandbox.key(position || key, key, isDown, false);
}

/**
 * @param {Sandbox} sandbox
 * @param {AbortSignal} signal ends the listening
 */
export function listen(sandbox, signal) {
  /** @type {Map<number, ReturnType<typeof gesture>>} */
  const fingers = new Map();
  /** @param {PointerEvent} event */
  const begin = (event) => {
    const target = event.target;
    if (target !== canvas && !(target instanceof HTMLElement && controls.contains(target))) return;
    isTouch = event.pointerType !== "mouse";
    if (!isTouch) return;
    // Or the browser would follow it with a mouse's events.
    event.preventDefault();
    if (target === canvas) return void fingers.set(event.pointerId, gesture(sandbox, event));
    const { dataset } = /** @type {HTMLElement} */ (target);
    press(sandbox, dataset, true);
    fingers.set(event.pointerId, (_, isOver) => isOver && press(sandbox, dataset, false));
  };
  /** @param {PointerEvent} event */
  const follow = (event) => {
    fingers.get(event.pointerId)?.(event, event.type !== "pointermove");
    if (event.type !== "pointermove") fingers.delete(event.pointerId);
  };
  addEventListener("pointerdown", begin, { signal });
  for (const type of /** @type {const} */ (["pointermove", "pointerup", "pointercancel"])) addEventListener(type, follow, { signal });
}
