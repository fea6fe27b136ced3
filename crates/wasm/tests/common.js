// The built package, and the command that it is held against.

import { spawnSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after } from "node:test";
import { fileURLToPath, pathToFileURL } from "node:url";

export const ROOT = fileURLToPath(new URL("../../..", import.meta.url));
export const PACKAGE = join(process.env.PAGE, "solver");
export const { HeapbaseError, Solver } = await import(pathToFileURL(join(PACKAGE, "node.js")));

export function scratch() {
  const folder = mkdtempSync(join(tmpdir(), "heapbase-"));
  after(() => rmSync(folder, { recursive: true }));
  return folder;
}

/** A file of games/, as the package takes a rule text. */
export function rulesOf(name) {
  return { name, rules: readFileSync(join(ROOT, "games", `${name}.game`), "utf8") };
}

/** What the command prints with --json, in an empty table folder. Numbers that a double would round are strings. */
export function command(...words) {
  const env = { ...process.env, HEAPBASE_DIR: scratch() };
  const { stdout, stderr } = spawnSync(process.env.HEAPBASE, [...words, "--json"], { cwd: ROOT, env, encoding: "utf8" });
  if (!stdout) throw new Error(`${words.join(" ")}: ${stderr}`);
  const exact = (token) => (token.startsWith('"') || Number.isSafeInteger(Number(token)) ? token : `"${token}"`);
  return JSON.parse(stdout.replace(/"(?:[^"\\]|\\.)*"|-?\d+/g, exact));
}
