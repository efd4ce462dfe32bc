// examples/online_figure.py from end to end: a Python figure, a static site, scripted participants
// with a known bias in two browsers, and a scoreboard cell against their responses.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { fileURLToPath } from "node:url";
import { drawNormal, makeRandom } from "./adaptive-simulation.js";
import { FULL_HD, saveScreenshot } from "./experiment-support.js";
import { openFirefoxPage } from "./firefox.js";
import {
  pressSpaceAtPrompt,
  StandInServices,
  startTrials,
  waitForElement,
  waitForPosition,
} from "./site-support.js";
import { launchBrowser, newPage, makeScratchDirectory, trompe } from "./support.js";

const PLANTED_PSE = 3;
const PLANTED_SIGMA = 1.5;
const PRACTICE_COUNT = 2;
const TRIAL_COUNT = 38;

const root = fileURLToPath(new URL("../..", import.meta.url));
const directory = makeScratchDirectory();
const services = await new StandInServices().start();
const chromium = await launchBrowser();
after(() => Promise.all([chromium.close(), services.close()]));

function runExample(...options) {
  const python = join(root, "build/tools/bin/python");
  execFileSync(python, [join(root, "examples/online_figure.py"), ...options], {
    cwd: directory,
    env: { ...process.env, PYTHONPATH: join(root, "build/python") },
  });
}

async function takePart(page, participant, seed) {
  const random = makeRandom(seed);
  await page.goto(`${services.url}?PROLIFIC_PID=${participant}`);
  await startTrials(page);
  for (let position = 0; position < TRIAL_COUNT; ++position) {
    if (position === PRACTICE_COUNT) {
      await pressSpaceAtPrompt(page);
    }
    await waitForPosition(page, position);
    const [leftRing, leftDisc, rightRing, rightDisc] = await page.evaluate(() =>
      [...document.querySelectorAll("#stage circle")].map((shape) => shape.r.baseVal.value),
    );
    if (position === 0) {
      await saveScreenshot(page, `rings-${participant}`);
    }
    const signal = leftDisc - rightDisc - PLANTED_PSE * Math.sign(leftRing - rightRing);
    const isLeftLarger = signal + PLANTED_SIGMA * drawNormal(random) > 0;
    await page.keyboard.press(isLeftLarger ? "ArrowLeft" : "ArrowRight");
  }
  await waitForElement(page, "h1", "Submission complete");
}

test("the example reaches a scoreboard cell against the planted bias", async (context) => {
  const completion = ["--completion-url", `${services.url}complete`];
  runExample(
    "build",
    "site",
    "--datapipe-id",
    "test",
    "--datapipe-url",
    services.dataPipeUrl,
    ...completion,
  );
  services.directory = join(directory, "site");
  const { page } = await newPage(chromium, FULL_HD);
  const firefoxPage = await openFirefoxPage();
  context.after(() => firefoxPage.close());
  await Promise.all([takePart(page, "in-chromium", 1), takePart(firefoxPage, "in-firefox", 2)]);

  const logs = join(directory, "logs");
  mkdirSync(logs);
  services.files.forEach((content, name) => writeFileSync(join(logs, name), content));
  const { fits, participants } = JSON.parse(trompe("fit", logs, "--json"));
  assert.deepEqual(participants, ["in-chromium", "in-firefox"]);
  assert.ok(Math.abs(fits[0].pse - PLANTED_PSE) < 0.75, `PSE ${fits[0].pse}`);

  runExample("score", "logs", "--quick");
  const readTable = (name) => {
    const text = readFileSync(join(directory, `rings-scores/tables/${name}.csv`), "utf8");
    const [header, first] = text.split("\n").map((line) => line.split(","));
    return Object.fromEntries(header.map((column, index) => [column, first[index]]));
  };
  const cell = readTable("scoreboard");
  assert.deepEqual([cell.figure, cell.people], ["rings", "responses"]);
  assert.ok(Number.isFinite(parseFloat(cell.score)), cell.reason);
  assert.ok(Math.abs(readTable("measure-people").bias - fits[0].pse) < 1e-6);
});
