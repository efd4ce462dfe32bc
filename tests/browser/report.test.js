import assert from "node:assert/strict";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, before, test } from "node:test";
import { drawCharts, launchBrowser, openReport, makeScratchDirectory, trompe } from "./support.js";

const STUDY = `
models = "resnet18"
layers = ["L1", "L3", "L6"]
responses = "responses.csv"
bistable = false
conditions.colour-assimilation = { hue = [0, 120] }
conditions.hermann-grid = { bars = "grey", radius = [6, 10] }
conditions.muller-lyer = { length = [200, 240, 280] }
conditions.poggendorff = { angle = [30, 60], bar_width = 120 }
conditions.zollner = { angle = [30, 60], spacing = 35, crossing = 0.5 }
`;

function plantedResponses() {
  const rows = ["participant,illusion,fins,length,hue,bars,radius,shade,bias,ranking,rating"];
  for (const participant of [1, 2, 3]) {
    for (const length of [200, 240]) {
      rows.push(`p${participant},muller-lyer,arrows,${length},,,,,${length / 20 + participant},,`);
      rows.push(`p${participant},muller-lyer,tails,${length},,,,,${length / 10 + participant},,`);
    }
    rows.push(`p${participant},colour-assimilation,,,0,,,,,231,`);
    rows.push(`p${participant},colour-assimilation,,,120,,,,,213,`);
    [255, 191, 128, 64, 0].forEach((shade, index) => {
      rows.push(
        `p${participant},hermann-grid,,,,grey,6,${shade},,,${Math.max(0, Math.min(2, participant + 1 - index))}`,
      );
    });
  }
  return rows.join("\n");
}

let browser, page, problems, out;

before(async () => {
  const directory = makeScratchDirectory();
  out = join(directory, "out");
  writeFileSync(join(directory, "study.toml"), STUDY);
  writeFileSync(join(directory, "responses.csv"), plantedResponses());
  trompe("study", join(directory, "study.toml"), "--out", out);
  browser = await launchBrowser();
  ({ page, problems } = await openReport(browser, out));
});

after(() => browser.close());

/** Points at the first cell of a section's heat map, and gives the tooltip. */
async function pointAtHeatMap(page, name) {
  const canvas = page.locator(`figure[data-name="${name}"] canvas`);
  await canvas.hover({ position: { x: 85, y: 90 } });
  const tooltip = page.locator("#vg-tooltip-element.visible");
  await tooltip.waitFor();
  return tooltip;
}

test("opens with what was found, and draws every chart offline", async () => {
  const headings = await page.locator("h2").allTextContents();
  assert.deepEqual(headings.slice(0, 3), ["What was found", "Colour assimilation", "Hermann grid"]);
  assert.equal(await page.locator("#found .effect:has(img):has(canvas)").count(), 5);
  assert.match(
    await page.locator("#found .effect").nth(1).textContent(),
    /own white grid.*0% for raw pixels\); against the paper's/,
  );
  assert.match(
    await page.locator("#found").textContent(),
    /3 participants.*4 of 6 for Müller-Lyer/,
  );
  assert.ok((await page.locator("figure.chart canvas").count()) > 20);
  assert.deepEqual(problems, []);
});

test("marks the stand-ins that are left, beside people's figures", async () => {
  assert.match(await page.locator("#muller-lyer .notice").textContent(), /2 of 6 conditions/);
  for (const set of ["muller-lyer", "hermann-grid", "colour-assimilation"]) {
    assert.equal(await page.locator(`figure[data-name="${set}-people"]`).count(), 1);
  }
  const stimuli = readFileSync(join(out, "tables/stimuli.csv"), "utf8");
  assert.match(stimuli, /fins=tails length=240,.*,26,people,3,/);
  assert.match(stimuli, /fins=tails length=280,.*,18.48\d*,stand-in,0,/);
});

test("a cell shows its two images and the distance that the table has", async () => {
  const tooltip = await pointAtHeatMap(page, "poggendorff-resnet18-L6-euclidean");
  assert.equal(await tooltip.locator("img[src^='data:image/png']").count(), 2);
  const text = await tooltip.textContent();
  assert.match(text, /True figure: angle=30.*Perceived figure: angle=30.*stand-in/);
  const table = readFileSync(join(out, "tables/distances.csv"), "utf8");
  const [, saved] = table.match(/poggendorff,resnet18,L6,perceived,.*,([\d.]+)/);
  assert.equal(Number(text.match(/Distance ([\d.]+),/)[1]), Number(Number(saved).toPrecision(3)));
});

test("switches and folded parts draw their charts, and a chart saves as SVG", async () => {
  for (const summary of await page.locator("summary").all()) {
    await summary.evaluate((node) => node.click());
  }
  for (const select of await page.locator("#zollner select, #similarity select").all()) {
    await select.selectOption({ index: 1 });
  }
  await drawCharts(page);
  const saving = page.waitForEvent("download");
  await page.locator('figure[data-name="zollner-resnet18-L3-cosine"] button').click();
  const download = await saving;
  assert.equal(download.suggestedFilename(), "zollner-resnet18-L3-cosine.svg");
  const svg = readFileSync(await download.path(), "utf8");
  assert.match(svg, /Zöllner.*Network: resnet18; Layer: L3; Distance: cosine/s);
  assert.match(svg, /^<svg.*Raw pixels/s);
  assert.match(svg, /stand-in/);
  assert.deepEqual(problems, []);
});

test("legends stay in view at 1,280 px, and every chart fits on paper", async () => {
  const { page: narrow } = await openReport(browser, out, {
    viewport: { width: 1280, height: 800 },
  });
  const listOverflowing = () =>
    narrow
      .locator("figure.chart")
      .evaluateAll((figures) =>
        figures
          .filter(({ firstChild: box }) => box.scrollWidth > box.clientWidth + 1)
          .map(({ dataset }) => dataset.name),
      );
  assert.deepEqual(await listOverflowing(), []);
  await narrow.setViewportSize({ width: 700, height: 1000 });
  await narrow.emulateMedia({ media: "print" });
  assert.deepEqual(await listOverflowing(), []);
});

test("a user's set keeps its labels, its partners and its own section", async () => {
  const directory = join(makeScratchDirectory(), "maps");
  mkdirSync(directory);
  for (const length of [200, 200.01, 380]) {
    trompe("draw", "muller-lyer", `length=${length}`, "--out", join(directory, `${length}.png`));
  }
  const rows = ["picture,level,partner", "200.png,1.001,200.01.png", "380.png,1.002,200.01.png"];
  writeFileSync(join(directory, "conditions.csv"), rows.join("\n"));
  trompe("study", "--pictures", directory, "--models", "pixels", "--out", join(directory, "out"));
  const own = await openReport(browser, join(directory, "out"));
  const figure = own.page.locator('#set-maps figure[data-name="maps-pixels-pixels-euclidean"]');
  const saving = own.page.waitForEvent("download");
  await figure.locator("button").click();
  assert.match(
    readFileSync(await (await saving).path(), "utf8"),
    />1\.001<.*>1\.002<.*>200\.01\.png</s,
  );

  const { width, height } = await figure.locator("canvas").boundingBox();
  await figure.locator("canvas").hover({ position: { x: 0.4 * width, y: 0.62 * height } });
  const text = await own.page.locator("#vg-tooltip-element.visible").textContent();
  assert.match(text, /True figure: 200.png.*Partner figure: 200.01.png/);
  // This distance is a ten-thousandth of the matrix's largest.
  const table = readFileSync(join(directory, "out/tables/distances.csv"), "utf8");
  const saved = Number(table.match(/partner,200.png,200.01.png,([\d.]+)/)[1]);
  assert.equal(Number(text.match(/Distance ([\d.]+),/)[1]), Number(saved.toPrecision(3)));
  assert.deepEqual(own.problems, []);
});

test("labels that look like markup or formulas stay text", async () => {
  const directory = makeScratchDirectory();
  const label = "</script><img src=x onerror=alert(1)>";
  mkdirSync(join(directory, "in"));
  for (const length of [200, 300]) {
    trompe("draw", "muller-lyer", `length=${length}`, "--out", join(directory, `in/${length}.png`));
  }
  const rows = [
    "picture,partner,label,a.b['c']",
    `200.png,300.png,${label},'"<b>`,
    "300.png,200.png,=1+1,x",
  ];
  writeFileSync(join(directory, "in/conditions.csv"), rows.join("\n"));
  writeFileSync(
    join(directory, "study.toml"),
    `title = "${label}"\nmodels = "pixels"\n[[pictures]]\nfolder = "in"\nname = "mine"`,
  );
  trompe("study", join(directory, "study.toml"), "--out", join(directory, "out"));
  const own = await openReport(browser, join(directory, "out"));
  assert.equal(await own.page.locator("h1").textContent(), label);
  const tooltip = await pointAtHeatMap(own.page, "mine-pixels-pixels-euclidean");
  assert.ok((await tooltip.textContent()).includes(label));
  assert.equal(await own.page.locator("img[src=x]").count(), 0);
  assert.deepEqual(own.problems, []);
  assert.match(readFileSync(join(directory, "out/tables/stimuli.csv"), "utf8"), /,'=1\+1,/);
});
