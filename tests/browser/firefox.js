// Drives the system's Firefox over WebDriver BiDi, with a small part of Playwright's page API.
// Playwright itself sends commands that Firefox ESR does not have.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { createInterface } from "node:readline";
import { findProgram, makeScratchDirectory } from "./support.js";

const KEY_VALUES = { Space: " ", Enter: "\uE006", ArrowLeft: "\uE012", ArrowRight: "\uE014" };

async function readEndpoint(process) {
  for await (const line of createInterface(process.stderr)) {
    const [, url] = line.match(/WebDriver BiDi listening on (\S+)/) ?? [];
    if (url) {
      return `${url}/session`;
    }
  }
  throw new Error("Firefox exited before it accepted a connection.");
}

/** Gives a function that sends a command and resolves with its result. */
async function connect(url) {
  const socket = new WebSocket(url);
  await once(socket, "open");
  const pending = new Map();
  socket.onmessage = ({ data }) => {
    const { id, result, error, message } = JSON.parse(data);
    const command = pending.get(id);
    return error ? command?.reject(new Error(message)) : command?.resolve(result);
  };
  return (method, params) => {
    const id = pending.size;
    pending.set(id, Promise.withResolvers());
    socket.send(JSON.stringify({ id, method, params }));
    return pending.get(id).promise;
  };
}

/** A new Firefox with one page. Closing the page ends the browser. */
export async function openFirefoxPage() {
  const program = process.env.TROMPE_FIREFOX ?? findProgram(["firefox-esr", "firefox"]);
  if (!program) {
    throw new Error("Firefox is not on PATH. Install it, or set TROMPE_FIREFOX to its path.");
  }
  const options = ["--headless", "--no-remote", "--remote-debugging-port=0"];
  const firefox = spawn(program, [...options, "--profile", makeScratchDirectory(), "about:blank"], {
    stdio: ["ignore", "ignore", "pipe"],
    env: { ...process.env, MOZ_HEADLESS_WIDTH: "1920", MOZ_HEADLESS_HEIGHT: "1080" },
  });
  const exit = once(firefox, "exit");
  const send = await connect(await readEndpoint(firefox));
  firefox.stderr.resume();
  await send("session.new", { capabilities: {} });
  const { context } = await send("browsingContext.create", { type: "tab" });
  await send("browsingContext.setViewport", { context, viewport: { width: 1920, height: 1080 } });

  const press = (key) => {
    const value = KEY_VALUES[key] ?? key;
    const actions = ["keyDown", "keyUp"].map((type) => ({ type, value }));
    return send("input.performActions", {
      context,
      actions: [{ type: "key", id: "keys", actions }],
    });
  };
  return {
    goto: (url) => send("browsingContext.navigate", { context, url, wait: "complete" }),
    reload: () => send("browsingContext.reload", { context, wait: "complete" }),
    keyboard: { press },
    async evaluate(callback, argument) {
      const { result, exceptionDetails } = await send("script.evaluate", {
        expression: `JSON.stringify((${callback})(${JSON.stringify(argument)}) ?? null)`,
        target: { context },
        awaitPromise: false,
      });
      if (exceptionDetails) {
        throw new Error(exceptionDetails.text);
      }
      return JSON.parse(result.value);
    },
    async screenshot({ path }) {
      const { data } = await send("browsingContext.captureScreenshot", { context });
      writeFileSync(path, Buffer.from(data, "base64"));
    },
    async close() {
      firefox.kill();
      await exit;
    },
  };
}
