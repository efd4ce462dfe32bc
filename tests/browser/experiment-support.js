// A server to test, and a script that answers by keyboard from what is drawn on the screen.
// The script is a test fixture with planted biases, and no model of a person.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { PROGRAM, makeScratchDirectory, trompe } from "./support.js";

export const FULL_HD = { viewport: { width: 1920, height: 1080 } };

export const PLANTED = {
  ranking: "231",
  mullerLyer: 23,
  poggendorff: 34,
  upperTilt: 0.64,
  lowerTilt: 0.36,
  pse: 0.15,
};

export class TestServer {
  /** `design` is TOML, or absent for the demo. */
  constructor(design) {
    this.directory = makeScratchDirectory();
    this.store = join(this.directory, "store.sqlite");
    this.design = design ? join(this.directory, "design.toml") : "--demo";
    this.port = 0;
    if (design) {
      writeFileSync(this.design, design);
    }
  }

  /** A second start takes the same port. */
  async start() {
    const options = ["--store", this.store, "--port", `${this.port}`, "--json"];
    this.process = spawn(PROGRAM, ["experiment", "serve", this.design, ...options], {
      stdio: ["ignore", "pipe", "inherit"],
    });
    for await (const printed of this.process.stdout) {
      Object.assign(this, JSON.parse(printed));
      this.port = new URL(this.url).port;
      return this;
    }
    throw new Error("The server did not start.");
  }

  async kill() {
    if (this.process.kill("SIGKILL")) {
      await once(this.process, "exit");
    }
  }

  exportTrials() {
    return JSON.parse(trompe("experiment", "export", this.store, "--json")).trials;
  }
}

/** Saves a screenshot when `TROMPE_SCREENSHOTS` names a directory. */
export async function saveScreenshot(page, name) {
  if (process.env.TROMPE_SCREENSHOTS) {
    await page.screenshot({ path: join(process.env.TROMPE_SCREENSHOTS, `${name}.png`) });
  }
}

export function waitForHeading(page, text) {
  return page.getByRole("heading", { name: text, exact: true }).waitFor();
}

export async function enterCode(page, code) {
  await page.getByLabel("Participant code").fill(code);
  await saveScreenshot(page, "code");
  await page.keyboard.press("Enter");
}

export async function giveConsent(page) {
  await page.getByLabel("agree to take part").check();
  for (const yes of await page.getByLabel("Yes", { exact: true }).all()) {
    await yes.check();
  }
  await saveScreenshot(page, "consent");
  await page.getByRole("button", { name: "Begin" }).click();
}

/** The five-illusion study's set-up, on which a canvas pixel is a screen pixel. */
export async function typeSizes(page, distanceCm = 65) {
  await page.getByLabel("diagonal").fill("23.8");
  await page.getByLabel("your eyes").fill(`${distanceCm}`);
  await saveScreenshot(page, "sizes");
  await page.keyboard.press("Enter");
}

export async function continueFrom(page, title) {
  await waitForHeading(page, title);
  await page.getByText("to go on").waitFor();
  await saveScreenshot(page, title);
  await page.keyboard.press("Space");
}

export function waitForTrial(page, position) {
  return page.locator(`#stage[data-position="${position}"]`).waitFor();
}

/** For each panel its shapes, with points in screen pixels. */
export function readScreen(page) {
  return page.$$eval("#stage svg", (panels) =>
    panels.map((svg) =>
      [...svg.querySelectorAll(":scope > :not(.marker)")].map((shape) => ({
        colour: shape.getAttribute("stroke") ?? shape.getAttribute("fill"),
        points: Array.from(shape.points ?? [], (point) => {
          const { x, y } = point.matrixTransform(svg.getScreenCTM());
          return { x, y };
        }),
      })),
    ),
  );
}

const width = ({ points }) => Math.abs(points[1].x - points[0].x);
const middle = (first, second) => ({ x: (first.x + second.x) / 2, y: (first.y + second.y) / 2 });

/** Moves a control by so many fine steps, in the direction of D and W. */
async function move(page, steps, coarse) {
  const count = Math.abs(Math.round(steps));
  const [large, small] = steps > 0 ? "dw" : "as";
  // A step and its reverse, because an unadjusted trial does not accept Space at once.
  await page.keyboard.type(`ws${large.repeat(count / coarse)}${small.repeat(count % coarse)}`);
}

/** Each leaves its answer on the screen and gives the key that ends the trial. */
export const script = {
  async "colour-assimilation"(page) {
    // The colour hides one of the black, grey and white stripes, which come in that order.
    const depths = (await readScreen(page)).slice(1).map((shapes) => {
      const left = (shape) => Math.min(...shape.points.map((point) => point.x));
      return shapes.findIndex((shape) => Math.abs(left(shape) - left(shapes.at(-2))) < 0.01) % 3;
    });
    await page.keyboard.type(
      [...PLANTED.ranking].map((d) => "asd"[depths.indexOf(d - 1)]).join(""),
    );
    return "Space";
  },

  async "hermann-grid"(page) {
    const [shapes] = await readScreen(page);
    return shapes.at(-1).colour === "rgb(255 255 255)" ? "a" : "d";
  },

  async "muller-lyer"(page) {
    const [[plain], finned] = await readScreen(page);
    const [end, tip] = finned[0].points;
    const bias = tip.x > end.x ? PLANTED.mullerLyer : -PLANTED.mullerLyer;
    await move(page, width(plain) + bias - width(finned.at(-1)), 10);
    return "Space";
  },

  async poggendorff(page) {
    const [shapes] = await readScreen(page);
    const [[top, far], [lower]] = shapes.slice(0, 2).map(({ points }) => {
      const byHeight = points.toSorted((first, second) => first.y - second.y);
      const ends = [middle(...byHeight.slice(0, 2)), middle(...byHeight.slice(2))];
      return points === shapes[0].points ? ends.reverse() : ends;
    });
    const collinear = top.x + ((lower.y - top.y) * (far.x - top.x)) / (far.y - top.y);
    await move(page, collinear - PLANTED.poggendorff - lower.x, 10);
    return "Space";
  },

  async zollner(page) {
    await move(page, PLANTED.upperTilt / 0.02, 5);
    await page.keyboard.press("Enter");
    await move(page, -PLANTED.lowerTilt / 0.02, 5);
    return "Space";
  },

  async "2afc/muller-lyer"(page) {
    const [shapes] = await readScreen(page);
    const [top, bottom] = shapes.filter((shape) => shape.colour === "rgb(255 0 0)");
    const longer = Math.sign(width(top) - width(bottom));
    const difference = longer * (Math.max(width(top), width(bottom)) / 200 - 1);
    const topFins = shapes.filter((shape) => shape.points[0].y === top.points[0].y);
    const leftmost = Math.min(...topFins.flatMap(({ points }) => points.map(({ x }) => x)));
    const topLooksShorter = leftmost === top.points[0].x;
    return difference > (topLooksShorter ? PLANTED.pse : -PLANTED.pse) ? "ArrowUp" : "ArrowDown";
  },
};
