// The command, with a table folder and a server of its own.

import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { after } from "node:test";

export const { HEAPBASE } = process.env;
if (!HEAPBASE) throw new Error("HEAPBASE must name the binary: run scripts/test-browser.sh");

/** An empty folder that lasts as long as the test, or the file, that asks for it. */
export function scratch() {
  const folder = mkdtempSync(join(tmpdir(), "heapbase-"));
  after(() => rmSync(folder, { recursive: true }));
  return folder;
}

/** Makes a table from the words of its command. `generate` is left out, and `prove` and `quotient` are not. */
export function generate(folder, words) {
  const command = /^(prove|quotient) /.test(words) ? words : `generate ${words}`;
  execFileSync(HEAPBASE, [...command.split(" "), "--dir", folder], { cwd: folder, stdio: "pipe" });
}

/** The example rule files of these names, as `serveTables` takes them. */
export function examples(...names) {
  const read = (name) => readFileSync(new URL(`../../../../games/${name}.game`, import.meta.url));
  return Object.fromEntries(names.map((name) => [`${name}.game`, read(name)]));
}

/** Serves `folder` on a free port, and gives the address. */
export async function serve(folder, cwd) {
  const words = ["serve", "--port", "0", "--dir", folder];
  const server = spawn(HEAPBASE, words, { cwd, stdio: ["ignore", "pipe", "ignore"] });
  const ended = once(server, "exit");
  after(() => server.kill() && ended);
  for await (const url of createInterface(server.stdout)) return url;
  throw new Error("the server did not start");
}

/** Generates tables, each from the words of its command, in a folder that has `files`, and serves them. */
export function serveTables(tables, files = {}) {
  const folder = scratch();
  for (const [name, content] of Object.entries(files)) writeFileSync(join(folder, name), content);
  for (const words of tables) generate(folder, words);
  return serve(folder);
}
