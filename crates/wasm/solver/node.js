// The package in Node.

import { Worker } from "node:worker_threads";

import { solverOn } from "./solver.js";

export { HeapbaseError } from "./queue.js";

export const Solver = solverOn((hear) => {
  // The program's own flags, such as --input-type, may be refused for a worker.
  const worker = new Worker(new URL("node-worker.js", import.meta.url), { execArgv: [] });
  worker.on("message", hear).on("error", (cause) => hear({ error: `the solver stopped: ${cause}`, code: "crashed" }));
  return {
    post(request) {
      worker.ref();
      worker.postMessage(request);
    },
    rest: () => worker.unref(),
    stop: () => worker.terminate(),
  };
});
