import { readFile } from "node:fs/promises";
import { parentPort } from "node:worker_threads";

import { listener } from "./instance.js";

const load = () => readFile(new URL("heapbase.wasm", import.meta.url));
parentPort?.on("message", listener(load, (message) => parentPort?.postMessage(message)));
