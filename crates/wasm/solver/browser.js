// The package in a browser.

import { solverOn } from "./solver.js";

export { HeapbaseError } from "./queue.js";

export const Solver = solverOn((hear) => {
  const worker = new Worker(new URL("browser-worker.js", import.meta.url), { type: "module" });
  worker.onmessage = ({ data }) => hear(data);
  worker.onerror = ({ message }) => hear({ error: `the solver could not be started: ${message ?? "no script"}`, code: "no_reply" });
  return { post: (request) => worker.postMessage(request), rest() {}, stop: () => worker.terminate() };
});
