// Calibration, the checks of the display, the demo, withdrawal and the experimenter's page.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { after, test } from "node:test";
import {
  giveConsent,
  enterCode,
  FULL_HD,
  continueFrom,
  waitForHeading,
  readScreen,
  script,
  saveScreenshot,
  TestServer,
  waitForTrial,
  typeSizes,
} from "./experiment-support.js";
import { launchBrowser, newPage } from "./support.js";

const MARKUP = "<img src=x onerror=alert(1)></script>";
const server = await new TestServer(`
  title = "${MARKUP}"
  consent = "${MARKUP}"
  [[questions]]
  text = "${MARKUP}"
  accept = "Yes"
  [[blocks]]
  figure = "muller-lyer"
  practice = 0
`).start();
const demo = await new TestServer().start();
const browser = await launchBrowser();
after(() => Promise.all([browser.close(), server.kill(), demo.kill()]));

async function openAs(code, url = server.url, options = FULL_HD) {
  const { page, problems } = await newPage(browser, options);
  await page.goto(url);
  await enterCode(page, code);
  return { page, problems };
}

const { page, problems } = await openAs("script-1");

test("the experimenter's words stay text", async () => {
  await page.locator(".consent").waitFor();
  assert.equal(await page.getByText(MARKUP).count(), 3);
  await giveConsent(page);
});

test("the card and the blind spot set the size of the figures", async () => {
  await page.getByRole("button", { name: "Measure with a card" }).waitFor();
  await saveScreenshot(page, "calibration");
  await page.keyboard.press("Enter");
  const handle = await page.locator("#jspsych-resize-handle").boundingBox();
  await page.mouse.move(handle.x + 10, handle.y + 10);
  await page.mouse.down();
  await page.mouse.move(handle.x + 10 + 89, handle.y + 10);
  await page.mouse.up();
  await saveScreenshot(page, "card");
  await page.locator("#end_resize_phase").click();
  await saveScreenshot(page, "blind-spot");
  // The card is now 428 px wide, so 5 px a millimetre. The ball is put 600 px from the square.
  await page.evaluate(() => {
    const square = document.querySelector("#virtual-chinrest-square");
    const ball = document.querySelector("#virtual-chinrest-circle");
    const positionBall = () => (ball.style.left = `${parseInt(square.style.left) - 600}px`);
    addEventListener("keydown", positionBall, { capture: true });
  });
  await page.keyboard.type(" ".repeat(10));
  await page.getByText("You seem to sit 50 cm").waitFor();
  await page.keyboard.press("Enter");
  await continueFrom(page, "Part 1 of 1");
  await waitForTrial(page, 0);
  const [[{ points }]] = await readScreen(page);
  await page.keyboard.type("ws ");
  await waitForTrial(page, 1);

  const [trial] = server.exportTrials();
  assert.equal(trial.calibration, "card");
  const pixelsPerDegree = (600 / Math.tan((13.5 * Math.PI) / 180)) * (Math.PI / 180);
  assert.ok(Math.abs(trial.pixels_per_degree - pixelsPerDegree) < 0.01);
  assert.ok(Math.abs(points[1].x - points[0].x - (trial.length * pixelsPerDegree) / 41.3) < 0.1);
  assert.equal(trial.bias, trial.start);
});

test("a zoom, a pinch or a small window in mid-trial hides the figure until it is undone", async () => {
  // A page in full screen cannot be pinched.
  await page.evaluate(() => document.exitFullscreen());
  const emulation = await page.context().newCDPSession(page);
  const setDisplay = (width, height, deviceScaleFactor, pageScaleFactor) =>
    Promise.all([
      emulation.send("Emulation.setDeviceMetricsOverride", {
        ...{ width, height, deviceScaleFactor },
        ...{ mobile: false, screenWidth: 1920, screenHeight: 1080 },
      }),
      emulation.send("Emulation.setPageScaleFactor", { pageScaleFactor }),
    ]);
  for (const [display, message] of [
    [[1536, 864, 1.25, 1], "The display has changed"],
    [[1920, 1080, 1, 1.5], "The display has changed"],
    [[500, 600, 1, 1], "The window is too small"],
  ]) {
    await setDisplay(...display);
    await waitForHeading(page, message);
    assert.deepEqual(await readScreen(page), []);

    await page.keyboard.press("Space");
    await setDisplay(1920, 1080, 1, 1);
    await continueFrom(page, "Paused");
    await waitForTrial(page, 1);
  }
  await page.keyboard.type("ws ");
  await waitForTrial(page, 2);
  assert.deepEqual(
    server.exportTrials().map((trial) => trial.interruptions),
    [0, 3],
  );
  assert.deepEqual(problems, []);
});

test("a tab that is sent to the address again asks who is there", async () => {
  await page.goto(`${server.url}?participant=script-9`);
  assert.equal(await page.getByLabel("Participant code").inputValue(), "script-9");
  await page.reload();
  assert.equal(await page.getByLabel("Participant code").inputValue(), "script-9");
});

test("a code that is taken is rejected, and the screening turns someone away", async () => {
  const { page: other } = await openAs("SCRIPT-1");
  await other.getByLabel("agree to take part").check();
  await other.getByLabel("No", { exact: true }).check();
  await other.getByRole("button", { name: "Begin" }).click();
  await other.getByText("That code is taken").waitFor();
  await enterCode(other, "script-2");
  await other.getByText("not one that you can take part in").waitFor();
  await other.close();
});

test("the experimenter's page needs its token, and can download, resume and delete", async () => {
  const { page: experimenter } = await newPage(browser);
  experimenter.on("dialog", (dialog) => dialog.accept());
  await experimenter.goto(`${server.url}experimenter`);
  await waitForHeading(experimenter, "No access");
  await experimenter.goto(server.experimenter_url);
  await experimenter.getByText("2 of 20").waitFor();
  const download = experimenter.waitForEvent("download");
  await experimenter.getByRole("button", { name: "Download" }).click();
  assert.match(readFileSync(await (await download).path(), "utf8"), /^participant,.*\nscript-1,/);

  const row = (code) => experimenter.getByRole("row", { name: code });
  await row("script-1").getByRole("button", { name: "New link" }).click();
  const link = await experimenter.locator("code").textContent();
  await experimenter.waitForResponse("**/progress");
  await experimenter.waitForResponse("**/progress");
  assert.equal(await experimenter.locator(":focus").textContent(), "New link");
  assert.equal(
    await experimenter.locator("#message").evaluate((node) => node.getBoundingClientRect().top),
    0,
  );
  await saveScreenshot(experimenter, "experimenter");
  await row("script-2").getByRole("button", { name: "Delete" }).click();
  await row("script-2").waitFor({ state: "detached" });
  await experimenter.goto(link);
  await waitForHeading(experimenter, "Your screen");

  await experimenter.getByRole("button", { name: "Withdraw" }).click();
  await waitForHeading(experimenter, "You have withdrawn");
  assert.deepEqual(server.exportTrials(), []);
  await experimenter.close();
});

test("the demo fits a small laptop, and shows one's own biases beside other people's", async () => {
  const laptop = { viewport: { width: 1280, height: 640 } };
  const { page: visitor, problems: errors } = await openAs("script-3", demo.url, laptop);
  await giveConsent(visitor);
  await visitor.getByRole("button", { name: "Type the sizes" }).click();
  await typeSizes(visitor);
  for (let position = 0; position < 12; ++position) {
    if (position % 4 === 0) {
      await continueFrom(visitor, `Part ${position / 4 + 1} of 3`);
    }
    await waitForTrial(visitor, position);
    await (position < 8 ? visitor.keyboard.press("w") : script.zollner(visitor));
    await visitor.keyboard.press("Space");
  }
  await waitForHeading(visitor, "Thank you");
  await saveScreenshot(visitor, "results");
  const text = await visitor.locator("section", { hasText: "Zöllner" }).innerText();
  assert.match(text, /You\s+0\.5°\s+Other people\s+0\.5°/);
  assert.match(await visitor.locator("main").innerText(), /Mehrvarz/);
  await visitor.getByRole("button", { name: "Next participant" }).click();
  await visitor.getByLabel("Participant code").waitFor();
  assert.deepEqual(errors, []);
});
