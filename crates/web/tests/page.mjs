// The page as its visitors use it, with real clicks, keys and touches. `scripts/test-web` runs this.

import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { readFileSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { deflateSync, gzipSync, inflateSync } from "node:zlib";

import { Tab, close, desktop, folder, site, until } from "./browser.mjs";

/** Where things are in a page of 640 × 480. */
const MIDDLE = [320, 240];
const MENU = { open: [47, 172], saveScript: [184, 225], share: [68, 255] };
const DEMOLITION = "box -500 6 -500 500 36 500 air\nstep 90\nreport\nstep 90\nreport";

const link = (text) => `#play=${deflateSync(text).toString("base64url")}`;
const hashes = (reports) => reports.map((report) => report.hash);
const isLocked = (tab) => tab.page.evaluate(() => document.pointerLockElement !== null);
const cover = (tab) => tab.page.locator("#message");

after(close);

test("the whole download is under 5 MB gzipped", () => {
  const bytes = readdirSync(site).reduce((sum, name) => sum + gzipSync(readFileSync(join(site, name))).length, 0);
  assert.ok(bytes < 5e6, `${bytes}`);
});

test("a game of real clicks is heard, replays on the desktop, survives a reload, and travels as a link", async () => {
  const before = () => {
    const { start } = AudioBufferSourceNode.prototype;
    AudioBufferSourceNode.prototype.start = function (when) {
      window.loudest = Math.max(window.loudest ?? 0, ...this.buffer.getChannelData(0));
      start.call(this, when);
    };
  };
  const tab = await (await Tab.open("?scene=house", { before })).ready();
  await tab.click(MIDDLE);
  await until("the pointer", () => isLocked(tab));
  assert.equal((await tab.report()).removed_voxels, 0);
  await tab.press("3");
  await tab.click(MIDDLE);
  await until("the blast's sound", () => tab.page.evaluate(() => window.loudest > 0.01));
  await tab.show("shot");
  await until("the debris to rest", async () => (await tab.report()).awake_bodies === 0);
  await tab.press("p");
  await tab.page.evaluate(() => document.exitPointerLock());
  await tab.frames(3);
  await tab.show("menu");
  const { hash, removed_voxels } = await tab.report();
  assert.ok(removed_voxels > 100);

  await tab.click(MENU.saveScript);
  assert.equal(desktop(["run", "house", await tab.download()])[0].hash, hash);
  await tab.press("j");
  assert.equal(desktop(["info", await tab.download()])[0].hash, hash);
  await tab.press("c");
  assert.equal(readFileSync(join(folder, await tab.download())).readUInt32BE(16), 640);
  await tab.click(MENU.share);
  await tab.says(/The link is/);
  const address = tab.page.url();
  await tab.page.reload();
  assert.equal((await (await tab.ready()).report()).hash, hash);
  await tab.close();

  const friend = await (await Tab.open(address)).ready();
  await friend.says(/The script is over/);
  assert.equal((await friend.report()).hash, hash);
  await friend.close();
});

test("rewinding, every tool and full screen work", async () => {
  const tab = await (await Tab.open("?scene=terrain:64")).ready();
  await tab.click(MIDDLE);
  await until("the pointer", () => isLocked(tab));
  await tab.click(MIDDLE);
  await until("the hole", async () => (await tab.report()).removed_voxels > 0);
  await tab.page.keyboard.down("r");
  await until("the hole to close", async () => (await tab.report()).removed_voxels === 0);
  await tab.page.keyboard.up("r");

  await tab.press("5");
  await tab.click(MIDDLE);
  await until("a meteor", async () => (await tab.report()).removed_voxels > 0);
  await tab.press("p");
  for (const key of "123467890") {
    await tab.press(key);
    await tab.frames(8);
    await tab.click(MIDDLE);
  }
  await tab.press("e");
  await tab.press("q");
  await tab.click(MENU.saveScript);
  const name = await tab.download();
  const uses = ["shoot drill", "shoot rifle", "shoot rocket", "throw", "ball", "box .* brick", "stamp", "box .* air", "charge", "detonate"];
  assert.match(readFileSync(join(folder, name), "utf8"), new RegExp(uses.map((use) => `^${use}`).join("[^]*"), "m"));
  assert.equal(desktop(["run", "terrain:64", name])[0].hash, (await tab.report()).hash);

  for (const isFull of [true, false]) {
    await tab.press("l");
    await until("full screen to switch", async () => isFull === (await tab.page.evaluate(() => document.fullscreenElement !== null)));
  }
  await tab.close();
});

test("work goes on across a reload in mid-fall, can still be shared, and resets to its scene", async () => {
  const tab = await (await Tab.open("?scene=tower&paused")).ready();
  const whole = (await tab.report()).hash;
  await tab.run("box -500 6 -500 500 36 500 air\nstep 2");
  await tab.hide();
  const [falling] = await tab.run("step 40\nreport");
  await tab.hide();
  await tab.page.reload();
  assert.equal((await (await tab.ready()).report()).hash, falling.hash);
  await tab.run("step 900");
  const { hash, awake_bodies } = await tab.report();
  await tab.press("q");
  await tab.click(MENU.share);
  await tab.says(/The link is/);
  const address = tab.page.url();
  await tab.press("n");
  await tab.isTitled(/^tower - /);
  assert.deepEqual([awake_bodies, (await tab.report()).hash, new URL(tab.page.url()).hash], [0, whole, ""]);
  await tab.close();

  const text = inflateSync(Buffer.from(address.split("#play=")[1], "base64url")).toString();
  assert.equal(desktop(["run", "tower", "-"], text.replace(/^tower .*/, "") + "report")[0].hash, hash);
});

test("files come in by drop and by picker, and a bad one leaves the scene", async () => {
  const tab = await (await Tab.open("?scene=empty&paused")).ready();
  desktop(["convert", "sphere:24", "ball.vox"]);
  await tab.drop("my ball.vox", readFileSync(join(folder, "ball.vox")));
  await tab.isTitled(/^my ball.vox - /);
  assert.equal((await tab.report()).hash, desktop(["info", "ball.vox"])[0].hash);
  await tab.drop("<b>.vox", Buffer.from("VOX "));
  await tab.says(/error.*<b>.vox/);
  await tab.isTitled(/^my ball.vox - /);

  const [saved] = desktop(["run", "tower", "-"], "blast 9 9 9 20\nstep 20\nsave ruin.ejecta\nsave ruin.glb\nreport");
  for (const [name, { voxels, body_voxels }] of [["ruin.ejecta", saved], ["ruin.glb", desktop(["info", "ruin.glb"])[0]]]) {
    await tab.press("q");
    const [picker] = await Promise.all([tab.page.waitForEvent("filechooser"), tab.click(MENU.open)]);
    await picker.setFiles(join(folder, name));
    await tab.isTitled(new RegExp(`^${name} - `));
    const report = await tab.report();
    assert.deepEqual([report.voxels, report.body_voxels], [voxels, body_voxels]);
    await tab.press("q");
  }
  await tab.close();
});

test("the tower, the house and the castle fall to the native hashes", async () => {
  for (const scene of ["tower", "house", "castle"]) {
    const tab = await (await Tab.open(`?scene=${scene}&paused`, { viewport: { width: 96, height: 64 } })).ready();
    const reports = await tab.run(DEMOLITION);
    assert.ok(reports[1].bodies > 50);
    assert.deepEqual(hashes(reports), hashes(desktop(["run", scene, "-"], DEMOLITION)));
    await assert.rejects(tab.run("step 1\nleap 2"), /line 2/);
    await tab.close();
  }
});

test("as a phone's GPU with WebGPU's least limits, it draws the picture that the software adapter gets", async () => {
  const asGpu = () => {
    Object.defineProperty(GPUAdapterInfo.prototype, "isFallbackAdapter", { value: false });
    const { requestDevice } = GPUAdapter.prototype;
    GPUAdapter.prototype.requestDevice = function () {
      return requestDevice.call(this, { requiredFeatures: ["timestamp-query"] });
    };
  };
  const pictures = [];
  for (const before of [undefined, asGpu]) {
    const tab = await Tab.open("?scene=house&paused", { before, viewport: { width: 200, height: 150 } });
    await (await tab.ready()).run("blast 40 30 60 16\nstep 30");
    // Every view is drawn on the way to the exact one.
    for (let view = 0; view < 5; view++) await tab.press("v");
    await tab.run("screenshot normals.png");
    pictures.push(readFileSync(join(folder, await tab.download())));
    await tab.close();
  }
  assert.ok(pictures[0].length > 2000 && pictures[0].equals(pictures[1]));
});

test("a link is data: a damaged one gets a message, none can download, and its text stays text", async () => {
  for (const [fragment, message] of [
    [link("tower 0\nstep 1").slice(0, -5), /damaged/],
    [link("tower 0\nsave a.vox"), /would write a file/],
    [link("<img/src=x> 0\n"), /<img\/src=x>/],
    [link("tower 0\n" + " ".repeat(9e6)), /longer than/],
    [link("empty 0\nstep 1"), /another version/],
  ]) {
    const tab = await Tab.open(`?paused${fragment}`, { viewport: { width: 96, height: 64 } });
    await tab.says(message);
    assert.deepEqual([tab.downloads, await tab.page.locator("img").count()], [[], 0]);
    await tab.close();
  }
});

test("on a phone the page has the screen's pixels, and fingers look, move and fire", async () => {
  const phone = { viewport: { width: 390, height: 720 }, deviceScaleFactor: 2, hasTouch: true, isMobile: true };
  const tab = await (await Tab.open("?scene=tower", phone)).ready();
  const canvasSize = () => tab.page.locator("canvas").evaluate(({ width, height }) => [width, height]);
  assert.deepEqual(await canvasSize(), [780, 1440]);
  const screen = await tab.page.context().newCDPSession(tab.page);
  const drag = async (...places) => {
    for (const [index, [x, y]] of places.entries()) {
      await screen.send("Input.dispatchTouchEvent", { type: index ? "touchMove" : "touchStart", touchPoints: [{ x, y }] });
      await tab.frames(2);
    }
    await screen.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
  };
  await tab.page.locator("#fire").tap();
  await tab.frames(2);
  await drag([300, 200], [300, 215]);
  await drag([80, 400], [80, 350]);
  await tab.page.locator("#slow").tap();
  await tab.frames(4);
  await tab.show("phone");
  await tab.page.locator("#build").tap();
  await tab.page.locator("#touch").waitFor({ state: "hidden" });
  await tab.frames(2);
  await tab.show("phone's picker");
  await drag([380, 600]);
  await tab.page.locator("#menu").tap();
  await tab.frames(3);
  await drag(MENU.saveScript);
  const script = readFileSync(join(folder, await tab.download()), "utf8");
  const cameras = [...script.matchAll(/^camera (.*)/gm)].map(([, numbers]) => numbers.split(/ +/).map(Number));
  const [first, turned, last] = [cameras[0], cameras[1], cameras.at(-1)];
  assert.match(script, /^shoot drill[^]*^speed 0/m);
  assert.ok(turned[0] === first[0] && turned[4] < first[4] && last[0] !== first[0], script);
  await tab.show("phone's menu");
  await tab.press("q");
  await tab.page.setViewportSize({ width: 720, height: 360 });
  await tab.frames(3);
  assert.deepEqual(await canvasSize(), [1440, 720]);
  await tab.show("phone on its side");
  await tab.close();
});

test("without WebGPU the page says so, and shows the clip", async () => {
  const tab = await Tab.open("", { before: () => delete Navigator.prototype.gpu });
  await cover(tab).getByText(/needs WebGPU.*Chrome.*Safari.*Firefox/).waitFor();
  await until("the clip", () => tab.page.locator("#clip").evaluate((clip) => clip.currentTime > 0));
  await tab.show("no WebGPU");
  await tab.close();
});

test("a panic gets a message, and a reload brings back the work", async () => {
  const tab = await (await Tab.open("?scene=empty&paused")).ready();
  const [{ hash }] = await tab.run("box 0 0 0 9 9 9 wood\nreport");
  await tab.hide();
  await tab.page.evaluate(() => {
    // wgpu takes this call for infallible.
    GPUQueue.prototype.writeBuffer = () => {
      throw new Error("<b>refused</b>");
    };
  });
  await tab.page.locator("#cause").getByText(/a bug in Ejecta.*<b>refused/s).waitFor();
  await tab.show("panic");
  const { y, height } = await tab.page.locator("#reload").boundingBox();
  assert.ok(y + height < tab.page.viewportSize().height);
  assert.equal((await (await tab.revive()).report()).hash, hash);
  await tab.close();
});

test("a lost device gets a message and keeps the work, and a full store is reported", async () => {
  const before = () => {
    const { requestDevice } = GPUAdapter.prototype;
    GPUAdapter.prototype.requestDevice = async function (wanted) {
      return (window.device = await requestDevice.call(this, wanted));
    };
  };
  const tab = await (await Tab.open("?scene=empty&paused", { before })).ready();
  const [{ hash }] = await tab.run("box 0 0 0 9 9 9 wood\nreport");
  await tab.page.evaluate(() => window.device.destroy());
  await cover(tab).getByText(/has stopped/).waitFor();
  await tab.show("lost");
  assert.equal((await (await tab.revive()).report()).hash, hash);

  await tab.page.evaluate(() => {
    IDBObjectStore.prototype.put = () => {
      throw new DOMException("", "QuotaExceededError");
    };
  });
  await tab.run("box 20 0 0 29 9 9 wood");
  await tab.says(/storage is full/);
  await tab.close();
});
