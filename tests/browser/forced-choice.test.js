// A responder's cell in the report. The chat model is a server on loopback that always says "top".

import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:http";
import { join } from "node:path";
import { test } from "node:test";
import { promisify } from "node:util";
import { drawCharts, launchBrowser, openReport, PROGRAM, makeScratchDirectory } from "./support.js";

const REPLY = "Top. <img src=x onerror=console.error(1)>";

test("a responder's cell shows its controls, and its replies as text", async (context) => {
  const server = createServer((request, response) => {
    const body = JSON.stringify({ choices: [{ message: { content: REPLY } }] });
    request.resume().on("end", () => response.end(body));
  }).listen(0, "127.0.0.1");
  context.after(() => server.close());
  await once(server, "listening");
  const directory = makeScratchDirectory();
  await promisify(execFile)(PROGRAM, [
    "measure",
    "2afc/ponzo",
    "--models=chat:fake",
    `--endpoint=http://127.0.0.1:${server.address().port}/v1`,
    `--replies=${join(directory, "replies")}`,
    `--out=${join(directory, "out")}`,
  ]);

  const browser = await launchBrowser();
  context.after(() => browser.close());
  const { page, problems } = await openReport(browser, join(directory, "out"));
  const details = page.locator("#scoreboard-curves");
  assert.match(await details.innerText(), /cannot do the task.*names the same side/);
  await details.getByText("The raw replies").click();
  await details.getByText(REPLY).first().waitFor();
  await drawCharts(page);
  assert.equal(await details.getByText(REPLY).count(), 80);
  assert.deepEqual(problems, []);
});
