import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { launchBrowser, openReport, makeScratchDirectory, trompe } from "./support.js";

const browser = await launchBrowser();
after(() => browser.close());

async function reportOf(...options) {
  const directory = makeScratchDirectory();
  trompe("bistable", ...options, "--out", directory);
  return openReport(browser, directory);
}

test("the comparison's report draws every part, and its packet tunnels", async () => {
  const { page, problems } = await reportOf("compare", "--runs", 400, "--blocks", 2);
  assert.equal(await page.locator("#bistable-network img").count(), 6);
  assert.equal(await page.locator("#bistable-oscillator .chart canvas").count(), 4);
  assert.equal(await page.locator("#bistable-people .chart canvas").count(), 2);
  assert.match(await page.locator("#bistable-people table").innerText(), /fitted rivalry model/);

  const animation = page.locator(".packet-animation");
  const picture = () => animation.locator("canvas").evaluate((canvas) => canvas.toDataURL());
  const first = await picture();
  await animation.locator("input").fill("97");
  await animation.getByRole("button", { name: "Play" }).click();
  await animation.getByText("0.216 fs").waitFor();
  await animation.getByRole("button", { name: "Play" }).waitFor();
  assert.notEqual(await picture(), first);
  assert.deepEqual(problems, []);
});

test("a file's name stays text, and only the part that was run is shown", async () => {
  const source = join(makeScratchDirectory(), "<b>bytes.bin");
  writeFileSync(source, Buffer.from(Array.from({ length: 2840 }, (_, index) => index * 101)));
  const { page, problems } = await reportOf("network", "--runs", 1, "--random", `file:${source}`);
  assert.match(await page.locator("#bistable-network table").innerText(), /<b>bytes\.bin/);
  assert.equal(await page.locator("b, #bistable-oscillator, #bistable-people").count(), 0);
  assert.deepEqual(problems, []);
});
