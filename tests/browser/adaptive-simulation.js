// Runs simulated observers through a built site's trial orders, with the page's own QUEST+, and
// estimates their PSEs with `trompe fit`. The observers are test fixtures, not models of people.

import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { selectCondition } from "../../web/experiment/quest.ts";
import { makeScratchDirectory, trompe } from "./support.js";

/** The largest difference of 2afc/ponzo. PSEs, sigmas and errors are fractions of it. */
const MAX_DIFFERENCE = 0.46;
const MAX_PSE = 0.75;
const LAPSE_RATE = 0.02;

/** Mulberry32: uniform numbers in [0, 1). */
export function makeRandom(seed) {
  let state = seed;
  return () => {
    state = (state + 0x6d2b79f5) | 0;
    let bits = Math.imul(state ^ (state >>> 15), 1 | state);
    bits ^= bits + Math.imul(bits ^ (bits >>> 7), 61 | bits);
    return ((bits ^ (bits >>> 14)) >>> 0) / 2 ** 32;
  };
}

export function drawNormal(random) {
  return Math.sqrt(-2 * Math.log(1 - random())) * Math.cos(2 * Math.PI * random());
}

/** A site with one strength. `procedure` is TOML, such as "repeats = 4". */
export function buildSite(procedure) {
  const directory = makeScratchDirectory();
  const block = `figure = "2afc/ponzo", practice = 0, levels = { context = 18 }, ${procedure}`;
  writeFileSync(join(directory, "design.toml"), `blocks = [{ ${block} }]`);
  trompe("experiment", "build", join(directory, "design.toml"), "--out", join(directory, "site"));
  return join(directory, "site");
}

/** The root-mean-square errors of single observers' PSEs, and the pooled fit. */
export function simulateObservers(
  site,
  { sigma, observerCount, drawPse = (random) => MAX_PSE * random() },
) {
  const readJson = (name) => JSON.parse(readFileSync(join(site, name)));
  const config = readJson("experiment.json");
  const [block] = config.blocks;
  const model = block.adaptive_model && readJson(block.adaptive_model);
  const random = makeRandom(1);
  const pses = Array.from({ length: observerCount }, () => drawPse(random));
  const lines = ["participant,context,difference,chose_first"];
  pses.forEach((pse, observer) => {
    const plan = readJson(config.site.orders[observer % config.site.orders.length]);
    const choices = [];
    for (const trial of plan) {
      trial.condition = model ? selectCondition(model, block, { plan, choices }) : trial.condition;
      const { context, difference } = block.conditions[trial.condition].task;
      const signal = difference / MAX_DIFFERENCE - pse * Math.sign(context);
      const isGuess = random() < 2 * LAPSE_RATE;
      const choseFirst = isGuess ? random() < 0.5 : signal + sigma * drawNormal(random) > 0;
      choices.push(choseFirst ? 0 : 1);
      lines.push(`p${observer},${context},${difference},${Number(choseFirst)}`);
    }
  });
  const table = join(site, "../simulated.csv");
  writeFileSync(table, lines.join("\n"));
  const fit = JSON.parse(trompe("fit", table, "--resamples", 100, "--json"));
  const errors = fit.fits_by_person
    .filter((row) => row.pse !== null)
    .map((row) => row.pse / MAX_DIFFERENCE - pses[Number(row.participant.slice(1))]);
  return {
    trialCount: (lines.length - 1) / observerCount,
    failedCount: observerCount - errors.length,
    rmse: Math.sqrt(errors.reduce((sum, error) => sum + error ** 2, 0) / errors.length),
    meanPse: pses.reduce((sum, pse) => sum + pse) / observerCount,
    pooledPse: fit.fits[0].pse / MAX_DIFFERENCE,
    pooledSigma: fit.fits[0].sigma / MAX_DIFFERENCE,
  };
}
