// Static sites in Chromium and Firefox, against local stand-ins for the services.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { enterCode, FULL_HD, saveScreenshot } from "./experiment-support.js";
import { openFirefoxPage } from "./firefox.js";
import {
  pressSpaceAtPrompt,
  StandInServices,
  startTrials,
  waitForElement,
  waitForPosition,
} from "./site-support.js";
import { launchBrowser, newPage, makeScratchDirectory, trompe } from "./support.js";

const chromium = await launchBrowser();
after(() => chromium.close());

/** `makeOnlineKeys` gives TOML for the stand-ins' addresses, and `blocks` is a TOML list. */
async function hostSite(context, output, blocks, makeOnlineKeys = () => "") {
  const services = await new StandInServices().start();
  context.after(() => services.close());
  const directory = makeScratchDirectory();
  const design = join(directory, "design.toml");
  writeFileSync(
    design,
    `calibration = "typed"
     blocks = [${blocks}]
     [online]
     completion_url = "${services.url}complete?cc=CODE"
     ${makeOnlineKeys(services)}`,
  );
  trompe("experiment", "build", design, "--out", join(directory, output));
  services.directory = join(directory, output);
  if (output.endsWith(".jzip")) {
    execFileSync("cmake", ["-E", "tar", "xf", output], { cwd: directory });
    const studyFile = readdirSync(directory).find((name) => name.endsWith(".jas"));
    const { data } = JSON.parse(readFileSync(join(directory, studyFile)));
    services.directory = join(directory, data.dirName);
  }
  return services;
}

const makeGridBlock = (repeats) =>
  `{ figure = "hermann-grid", practice = 0, repeats = ${repeats}, scale = 0.4, ` +
  `levels = { bars = "red", radius = 6, shade = 0, count = 1 } }`;
const makeDataPipeKeys = ({ dataPipeUrl }) =>
  `datapipe_id = "test"\ndatapipe_url = "${dataPipeUrl}"`;

async function rateTrials(page, first, end) {
  for (let position = first; position < end; ++position) {
    await waitForPosition(page, position);
    await page.keyboard.press("dsa"[position % 3]);
  }
}

async function reloadAt(page, position) {
  await waitForPosition(page, position);
  await page.reload();
  await pressSpaceAtPrompt(page);
}

function exportLogs(contents) {
  const directory = join(makeScratchDirectory(), "logs");
  mkdirSync(directory);
  contents.forEach((content, index) => writeFileSync(join(directory, `${index}.txt`), content));
  return JSON.parse(trompe("experiment", "export", directory, "--json")).trials;
}

test("Chromium, DataPipe: a reload resumes, and a failed upload is stored once", async (context) => {
  const services = await hostSite(context, "site", makeGridBlock(3), makeDataPipeKeys);
  services.failures = [500, "lose reply"];
  const { page } = await newPage(chromium, FULL_HD);
  const link = `${services.url}?PROLIFIC_PID=pid-1&STUDY_ID=study-1&SESSION_ID=session-1`;
  await page.goto(link);
  await startTrials(page);
  await rateTrials(page, 0, 1);
  await reloadAt(page, 1);
  await rateTrials(page, 1, 3);
  await page.waitForURL(`${services.url}complete?cc=CODE`);
  // A second visit goes straight to the completion address.
  await page.goto(link, { waitUntil: "commit" });
  await waitForElement(page, "h1", "Submission complete");
  assert.deepEqual([services.uploadCount, services.files.size], [3, 1]);

  const trials = exportLogs([...services.files.values()]);
  assert.deepEqual(
    trials.map((row) => [row.participant, row.prolific_session, row.rating, row.interruptions]),
    [0, 1, 2].map((rating) => ["pid-1", "session-1", rating, rating === 1 ? 1 : 0]),
  );
  await page.close();
});

test("Chromium, DataPipe: an upload that keeps failing is offered as a file", async (context) => {
  const services = await hostSite(context, "site", makeGridBlock(1), makeDataPipeKeys);
  services.failures = [500, 429, 400, 503, 202];
  const { page } = await newPage(chromium, FULL_HD);
  await page.goto(services.url);
  await enterCode(page, "script");
  await startTrials(page);
  await rateTrials(page, 0, 1);
  await waitForElement(page, "h1", "Your answers could not be sent");
  const download = page.waitForEvent("download");
  await page.getByRole("button", { name: "Download" }).click();
  const content = readFileSync(await (await download).path(), "utf8");
  await saveScreenshot(page, "upload-failed");
  assert.equal(exportLogs([content])[0].session_status, "finished");

  await page.getByRole("button", { name: "Try again" }).click();
  await waitForElement(page, "h1", "Submission complete");
  assert.deepEqual([services.uploadCount, ...services.files.values()], [5, content]);
  await page.close();
});

test("Chromium, download: an image is shown at its size, and its log is a file", async (context) => {
  const images = makeScratchDirectory();
  trompe("draw", "2afc/ponzo", "--size", 100, "--out", join(images, "a.png"));
  writeFileSync(join(images, "conditions.csv"), "file,context,difference\na.png,2,1\n");
  const block =
    `{ figure = "photos", images = "${images}", practice = 0, scale = 2, ` +
    `question = "Which is longer?", responses = ["top", "bottom"] }`;
  const services = await hostSite(context, "site", block);
  const { page } = await newPage(chromium, FULL_HD);
  await page.goto(services.url);
  await enterCode(page, "script");
  await startTrials(page);
  await waitForPosition(page, 0);
  await saveScreenshot(page, "image");
  const [width, [red, green]] = await page.$eval("#stage canvas", (canvas) => [
    canvas.getBoundingClientRect().width,
    [...canvas.getContext("2d").getImageData(50, 25, 1, 1).data],
  ]);
  assert.ok(Math.abs(width - 200) < 1 && red === 255 && green < 200);
  await page.keyboard.press("ArrowDown");
  const download = page.waitForEvent("download");
  await page.getByRole("button", { name: "Download" }).click();
  const [trial] = exportLogs([readFileSync(await (await download).path())]);
  assert.deepEqual([trial.file, trial.response, trial.correct], ["a.png", "bottom", 0]);
  await page.getByRole("button", { name: "I have saved" }).click();
  await waitForElement(page, "h1", "Submission complete");
  await page.close();
});

test("Firefox, JATOS: trials are appended through a reload and a failure", async (context) => {
  const services = await hostSite(context, "study.jzip", makeGridBlock(12));
  const page = await openFirefoxPage();
  context.after(() => page.close());
  await page.goto(services.url);
  await startTrials(page);
  await rateTrials(page, 0, 11);
  await reloadAt(page, 11);
  const partial = exportLogs([services.componentResults[0]]);
  assert.deepEqual([partial.length, partial[0].session_status], [10, "running"]);

  services.failures = [500];
  await rateTrials(page, 11, 12);
  await waitForElement(page, "h1", "Submission complete");
  assert.ok(services.isStudyEnded);
  assert.deepEqual(
    exportLogs(services.componentResults).map((row) => [row.participant, row.rating]),
    Array.from({ length: 12 }, (_, position) => ["jatos-pid", position % 3]),
  );
});

test("Chromium, JATOS: Withdraw aborts the study and clears the browser", async (context) => {
  const services = await hostSite(context, "study.jzip", makeGridBlock(2));
  const { page } = await newPage(chromium, FULL_HD);
  page.on("dialog", (dialog) => dialog.accept());
  await page.goto(services.url);
  await startTrials(page);
  await page.getByRole("button", { name: "Withdraw" }).click();
  await waitForElement(page, "h1", "You have withdrawn");
  assert.deepEqual(services.componentResults, []);
  assert.equal(await page.evaluate(() => localStorage.length), 0);
  await page.close();
});
