// Prints, as JSON, the milliseconds from each key press to the end of the frame that shows it, and
// from each response to the server's reply.

import * as steps from "../tests/browser/experiment-support.js";
import { launchBrowser, newPage } from "../tests/browser/support.js";

const FIGURES = ["muller-lyer", "poggendorff", "zollner"];
const TRIALS = 3;

const blocks = FIGURES.map((figure) => `{ figure = "${figure}", practice = ${TRIALS} }`);
const browser = await launchBrowser();
const times = {};
for (const [index, figure] of FIGURES.entries()) {
  const design = `calibration = "typed"\nblocks = [${blocks[index]}]`;
  const server = await new steps.TestServer(design).start();
  const { page } = await newPage(browser, steps.FULL_HD);
  await page.goto(server.url);
  await steps.enterCode(page, "script");
  await steps.giveConsent(page);
  await steps.typeSizes(page);
  await steps.continueFrom(page, "Part 1 of 1");
  await page.evaluate(() => {
    window.delays = [];
    // A message that is posted from an animation frame arrives once that frame has been painted.
    const channel = new MessageChannel();
    channel.port1.onmessage = ({ data: pressed }) =>
      window.delays.push(performance.now() - pressed);
    addEventListener("keydown", ({ timeStamp }) =>
      requestAnimationFrame(() => channel.port2.postMessage(timeStamp)),
    );
  });
  for (let position = 0; position < TRIALS; ++position) {
    await steps.waitForTrial(page, position);
    await page.keyboard.type("adws".repeat(5) + " ", { delay: 45 });
  }
  await steps.waitForHeading(page, "The practice is over");
  times[figure] = await page.evaluate(() => ({
    keys: window.delays,
    responses: performance
      .getEntriesByType("resource")
      .filter(({ name }) => name.endsWith("/response"))
      .map(({ duration }) => duration),
  }));
  await Promise.all([page.close(), server.kill()]);
}
await browser.close();
console.log(JSON.stringify(times));
