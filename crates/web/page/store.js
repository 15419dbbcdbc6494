// The browser's storage: recovery saves in IndexedDB, the settings in localStorage, and in sessionStorage which of the
// saves is this tab's.

export const FOLDER = "recovery/";
const MOST_SAVES = 16;
const TABLE = "saves";
const SETTINGS = "ejecta settings";
const WORK = "ejecta work";

/** @typedef {{path: string, time: number, bytes: Uint8Array<ArrayBuffer>, link?: string}} Save */

/** @type {Promise<IDBDatabase> | undefined} */
let database;

function open() {
  return (database ??= new Promise((resolve, reject) => {
    const request = indexedDB.open("ejecta", 1);
    request.onupgradeneeded = () => request.result.createObjectStore(TABLE, { keyPath: "path" });
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  }));
}

/**
 * @template T
 * @param {(table: IDBObjectStore) => IDBRequest<T>} ask
 * @returns {Promise<T>}
 */
async function transact(ask) {
  const transaction = (await open()).transaction(TABLE, "readwrite");
  const request = ask(transaction.objectStore(TABLE));
  // A page that is being closed does not stay for the automatic commit.
  transaction.commit();
  return new Promise((resolve, reject) => {
    transaction.oncomplete = () => resolve(request.result);
    transaction.onabort = () => reject(transaction.error ?? request.error);
  });
}

/** Lets go of the save that this tab holds. */
let release = () => {};

/**
 * Tells other tabs not to delete a save, for as long as this one is open and works on it.
 * @param {string} path
 */
function hold(path) {
  release();
  const released = new Promise((resolve) => (release = () => resolve(undefined)));
  void navigator.locks.request(path, { mode: "shared" }, () => released);
}

/**
 * The newest few saves, oldest first. Earlier ones are deleted, unless an open tab is working on one.
 * @returns {Promise<Save[]>}
 */
export async function saves() {
  /** @type {Save[]} */
  const all = (await transact((table) => table.getAll())).sort((a, b) => a.time - b.time);
  const own = sessionStorage.getItem(WORK);
  if (own) hold(own);
  const inUse = [own, ...((await navigator.locks.query()).held ?? []).map(({ name }) => name)];
  const stale = all.slice(0, -MOST_SAVES).filter(({ path }) => !inUse.includes(path));
  await Promise.all(stale.map(({ path }) => transact((table) => table.delete(path))));
  return all.filter((save) => !stale.includes(save));
}

/**
 * @param {string} path
 * @param {Uint8Array<ArrayBuffer>} bytes
 * @param {string | undefined} link
 */
export async function keep(path, bytes, link) {
  hold(path);
  sessionStorage.setItem(WORK, path);
  await transact((table) => table.put({ path, time: Date.now(), bytes, link }));
}

/** @param {string} title */
export function newRecoveryPath(title) {
  // Swedish writes local time in the order of ISO 8601.
  const time = new Date().toLocaleString("sv").replaceAll(":", "");
  return `${FOLDER}${title.replace(/ \d{4}-\d\d-\d\d \d{6}$/, "")} ${time}.ejecta`;
}

/**
 * A browser that is told to keep nothing throws at the first mention of its storage. `keep` reports that.
 * @template T
 * @param {() => T} use
 */
function ifAllowed(use) {
  try {
    return use() ?? undefined;
  } catch {
    return undefined;
  }
}

/** The save that this tab was working on before it was reloaded. */
export function work() {
  const [navigation] = /** @type {PerformanceNavigationTiming[]} */ (performance.getEntriesByType("navigation"));
  if (navigation?.type === "navigate") leaveWork();
  return ifAllowed(() => sessionStorage.getItem(WORK));
}

export function leaveWork() {
  ifAllowed(() => sessionStorage.removeItem(WORK));
}

export function readSettings() {
  return ifAllowed(() => localStorage.getItem(SETTINGS));
}

/** @param {string} json */
export function writeSettings(json) {
  localStorage.setItem(SETTINGS, json);
}
