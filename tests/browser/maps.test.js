import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, before, test } from "node:test";
import { launchBrowser, openReport, makeScratchDirectory, trompe } from "./support.js";

const STUDY = `
models = "resnet18"
layers = ["L2", "L6"]
illusions = ["zollner"]
bistable = false
conditions.zollner = { angle = [30, 60], spacing = 35, crossing = 0.5 }
`;

let browser, page, problems, directory;

before(async () => {
  directory = makeScratchDirectory();
  writeFileSync(join(directory, "study.toml"), STUDY);
  trompe("study", join(directory, "study.toml"), "--out", join(directory, "out"));
  browser = await launchBrowser();
  ({ page, problems } = await openReport(browser, join(directory, "out")));
});

after(() => browser.close());

function panel(index) {
  return page.locator("#maps .switched:has(table.maps)").nth(index);
}

async function painted(canvas) {
  await canvas.scrollIntoViewIfNeeded();
  await page.waitForFunction((node) => node.className === "", await canvas.elementHandle());
  return canvas;
}

/** The correlation of a canvas's green with that of one square of a picture from `trompe cam`. */
async function agreement(canvas, options, square = 0) {
  const [figure, out] = [join(directory, "figure.png"), join(directory, "map.png")];
  trompe("draw", "zollner", "angle=30", "spacing=35", "crossing=0.5", "--out", figure);
  trompe("cam", figure, "--model", "resnet18", "--size", 336, "--out", out, ...options);
  const url = `data:image/png;base64,${readFileSync(out, "base64")}`;
  return (await painted(canvas)).evaluate(
    async (node, [url, square]) => {
      const picture = Object.assign(new Image(), { src: url });
      await picture.decode();
      const other = node.cloneNode();
      other.getContext("2d").drawImage(picture, -square * node.width, 0);
      const [first, second] = [node, other].map((source) => {
        const { data } = source.getContext("2d").getImageData(0, 0, node.width, node.height);
        const green = Array.from(data.filter((_, index) => index % 4 === 1));
        const mean = green.reduce((sum, value) => sum + value) / green.length;
        return green.map((value) => value - mean);
      });
      const dot = (one, two) => one.reduce((sum, value, index) => sum + value * two[index], 0);
      return dot(first, second) / Math.sqrt(dot(first, first) * dot(second, second));
    },
    [url, square],
  );
}

test("the gallery's switches show the maps that the command draws", async () => {
  const canvas = panel(0).locator("canvas");
  for (const [method, layer] of [
    ["gradcam", "L6"],
    ["layercam", "L2"],
    ["guided-gradcam++", "L6"],
  ]) {
    await panel(0)
      .getByLabel(/^Method/)
      .selectOption(method);
    await panel(0)
      .getByLabel(/^Layer/)
      .selectOption(layer);
    const correlation = await agreement(canvas, ["--method", method, "--layer", layer]);
    // A guided map is stored clipped and as JPEG, and only then multiplied.
    const least = method.startsWith("guided") ? 0.9 : 0.95;
    assert.ok(correlation > least, `${method} at ${layer}: ${correlation}`);
  }
  await panel(0)
    .getByLabel(/^Method/)
    .selectOption("gradcam");
  assert.ok((await agreement(canvas, ["--layer", "L2"])) < 0.9);
});

test("the integrated view is the command's, and marks its stand-in", async () => {
  const partner = join(directory, "partner.png");
  const values = ["angle=30", "spacing=35", "crossing=0.5", "setting=0.5"];
  trompe("draw", "zollner", ...values, "--out", partner);
  for (const square of [0, 1, 2]) {
    const canvas = panel(1).locator("canvas").nth(square);
    const correlation = await agreement(canvas, ["--partner", partner], square);
    assert.ok(correlation > 0.95, `square ${square}: ${correlation}`);
  }
  assert.match(await panel(1).innerText(), /stand-in/);
});

test("the untrained twin can be shown, and coarse maps are named", async () => {
  await panel(0)
    .getByLabel(/^Untrained/)
    .selectOption("shown");
  assert.match(await panel(0).innerText(), /resnet18:untrained/);
  assert.match(await page.locator("#maps .caveat").first().innerText(), /7 × 7 is too coarse/);
  assert.deepEqual(problems, []);
});
