// Runs the examples in docs/programs.md, and compares what they print with the page.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { HEAPBASE, scratch, serve } from "./server.js";

const ADDRESS = "http://127.0.0.1:8421/";

test("the examples print what the page shows", async () => {
  const page = readFileSync(new URL("../../../../docs/programs.md", import.meta.url), "utf8");
  const blocks = [...page.matchAll(/^```console\n(.*?)^```/gms)];
  const examples = blocks.flatMap(([, block]) => block.split(/^\$ /m).slice(1));
  assert.ok(examples.length > 5);

  const cwd = scratch();
  symlinkSync(HEAPBASE, join(cwd, "heapbase"));
  const env = { ...process.env, PATH: `${cwd}:${process.env.PATH}`, HEAPBASE_DIR: "", no_proxy: "127.0.0.1" };
  let url;
  for (const example of examples) {
    const [, command, shown] = example.match(/^(.*?[^\\])\n(.*)$/s);
    if (command === "heapbase serve") {
      // Any free port stands in for the usual one.
      url = await serve("tablebases", cwd);
      assert.ok(execFileSync(HEAPBASE, ["serve", "--help"]).includes(`[default: ${new URL(shown).port}]`));
      continue;
    }
    const script = command.replaceAll(ADDRESS, url);
    const printed = execFileSync("bash", ["-o", "pipefail", "-c", script], { cwd, env, stdio: "pipe" });
    if (shown) assert.equal(printed.toString(), shown, command);
  }
});
