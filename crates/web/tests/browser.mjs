// The built page in Chromium, served from a subfolder, and the desktop's program to compare it with.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { env } from "node:process";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";

import { chromium } from "playwright-core";

import { serve } from "../tools/serve.mjs";

const PATIENCE = 180_000;
const FLAGS =
  "--enable-unsafe-webgpu --enable-features=Vulkan --use-vulkan=swiftshader --use-angle=swiftshader --disable-quic " +
  "--no-first-run --disable-background-networking --disable-component-update --disable-sync";

export const site = fileURLToPath(new URL("../site", import.meta.url));
export const folder = mkdtempSync(join(tmpdir(), "ejecta-"));
const server = await serve(site, 0, "/games/ejecta/");
const browser = await chromium.launch({ executablePath: env.CHROMIUM, args: FLAGS.split(" ") });

export async function close() {
  await browser.close();
  server.close();
  rmSync(folder, { recursive: true });
}

/** The objects that the desktop's program prints. */
export function desktop(words, input = "") {
  const printed = execFileSync(env.EJECTA, [...words, "--json"], { cwd: folder, input, encoding: "utf8" });
  return printed.trim().split("\n").map((line) => JSON.parse(line));
}

export async function until(what, condition) {
  for (const deadline = Date.now() + PATIENCE; Date.now() < deadline; await sleep(50)) {
    const value = await condition();
    if (value) return value;
  }
  assert.fail(`gave up waiting for ${what}`);
}

/** One visitor, with storage of their own. */
export class Tab {
  messages = [];
  downloads = [];
  faults = [];

  /** `before` runs in the page ahead of its own scripts. */
  static async open(address, { before, ...device } = {}) {
    const tab = new Tab();
    tab.page = await (await browser.newContext({ viewport: { width: 640, height: 480 }, ...device })).newPage();
    tab.page.setDefaultTimeout(PATIENCE);
    tab.page.on("console", (message) => (message.type() === "info" ? tab.messages : tab.faults).push(message.text()));
    tab.page.on("pageerror", (error) => tab.faults.push(String(error)));
    tab.page.on("download", (download) => tab.downloads.push(download));
    tab.page.on("request", (request) => request.url().startsWith(server.address) || tab.faults.push(`it asked for ${request.url()}`));
    if (before) await tab.page.addInitScript(before);
    await tab.page.goto(new URL(address, server.address).href);
    return tab;
  }

  async ready() {
    await this.page.evaluate(() => window.ejecta.ready);
    await this.frames(2);
    return this;
  }

  async frames(count) {
    for (let frame = 0; frame < count; frame++) await this.page.evaluate(() => new Promise(requestAnimationFrame));
  }

  run(text) {
    return this.page.evaluate((text) => window.ejecta.run(text), text);
  }

  async report() {
    return (await this.run("report"))[0];
  }

  async click([x, y]) {
    await this.page.mouse.move(x, y);
    await this.frames(1);
    await this.page.mouse.click(x, y);
    await this.frames(2);
  }

  async press(key) {
    await this.page.keyboard.press(key);
    await this.frames(2);
  }

  /** Sends the event on which the page keeps its work. */
  hide() {
    return this.page.evaluate(() => dispatchEvent(new Event("visibilitychange")));
  }

  /** Clicks the button of a page that has stopped, and waits for its scene. */
  async revive() {
    await Promise.all([this.page.waitForEvent("load"), this.page.locator("#reload").click()]);
    return this.ready();
  }

  /** Waits for the next download, puts it where the desktop's program runs, and returns its name. */
  async download() {
    const download = await until("a download", () => this.downloads.shift());
    await download.saveAs(join(folder, download.suggestedFilename()));
    return download.suggestedFilename();
  }

  drop(name, bytes) {
    const drop = ([name, bytes]) => {
      const dataTransfer = new DataTransfer();
      dataTransfer.items.add(new File([new Uint8Array(bytes)], name));
      document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
    };
    return this.page.evaluate(drop, [name, [...bytes]]);
  }

  says(pattern) {
    return until(pattern, () => this.messages.find((message) => pattern.test(message)));
  }

  isTitled(pattern) {
    return until(pattern, async () => pattern.test(await this.page.title()));
  }

  /** Keeps a screenshot, if SCREENSHOTS names a folder. */
  async show(name) {
    if (env.SCREENSHOTS) await this.page.screenshot({ path: join(env.SCREENSHOTS, `${name}.png`) });
  }

  async close() {
    await this.page.context().close();
    assert.deepEqual(this.faults, []);
  }
}
