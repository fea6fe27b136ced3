// A plain file server, with the static page under a sub-path.

import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { extname, join } from "node:path";
import { after } from "node:test";

const { PAGE } = process.env;
if (!PAGE) throw new Error("PAGE must name the folder of the built page: run scripts/test-browser.sh");

const PATH = "/school/class-7/";
const TYPES = { ".html": "text/html", ".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml" };

/** Serves the page on a free port. Gives its address, and a list that gains each request for anything but its files. */
export async function hostPage() {
  const strays = [];
  const server = createServer(async ({ url }, response) => {
    const file = join(PAGE, url.slice(PATH.length) || "index.html");
    const body = url.startsWith(PATH) && (await readFile(file).catch(() => undefined));
    if (!body) strays.push(url);
    // Like many hosts, this one does not know the type of WebAssembly.
    response.writeHead(body ? 200 : 404, { "content-type": TYPES[extname(file)] ?? "application/octet-stream" });
    response.end(body || "");
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  after(() => server.close().closeAllConnections());
  return { url: `http://127.0.0.1:${server.address().port}${PATH}`, strays };
}
