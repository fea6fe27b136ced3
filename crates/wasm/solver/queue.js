// Questions wait here for one worker. WebAssembly cannot be interrupted, so a question is cancelled by replacing the worker.

/**
 * @import {Message, Request} from "./instance.js"
 * @import {HeapbaseError as PublicError, Watch} from "./heapbase.js"
 * @typedef {object} Thread a worker
 * @property {(request: Request) => void} post
 * @property {() => void} rest lets the program end, until the next `post`
 * @property {() => void} stop
 * @typedef {(hear: (message: Message) => void) => Thread} Start
 * @typedef {Watch & {request: Request, resolve: (reply: any) => void, reject: (reason: unknown) => void}} Job
 */

/** How long a cancelled question may run on. One that ends by then spares the worker, and the work that it has kept. */
const GRACE_MS = 200;

/** @implements {PublicError} */
export class HeapbaseError extends Error {
  name = "HeapbaseError";

  /** @param {{error: string, code: string}} trouble */
  constructor({ error, code, ...details }) {
    super(error);
    this.code = code;
    Object.assign(this, details);
  }
}

export class Queue {
  #start;
  /** @type {Thread | undefined} */
  #thread;
  /** @type {Job[]} */
  #waiting = [];
  /** @type {Job | undefined} the job that the worker has */
  #running;
  /** Whether the worker has begun that job. Replacing a worker that is still loading would only load it again. */
  #hasBegun = false;

  /** @param {Start} start */
  constructor(start) {
    this.#start = start;
  }

  /**
   * @param {Request} request
   * @param {Watch} watch
   * @returns {Promise<any>}
   */
  async ask(request, { signal, onProgress }) {
    signal?.throwIfAborted();
    let cancel = () => {};
    try {
      return await new Promise((resolve, reject) => {
        const job = { request, signal, onProgress, resolve, reject };
        cancel = () => {
          reject(signal?.reason);
          this.#stopIfCancelled(job);
        };
        signal?.addEventListener("abort", cancel);
        this.#waiting.push(job);
        this.#next();
      });
    } finally {
      signal?.removeEventListener("abort", cancel);
    }
  }

  /** Ends the worker, and fails every question that has no answer yet. */
  close() {
    const closed = new HeapbaseError({ error: "the solver was closed", code: "interrupted" });
    for (const job of [this.#running, ...this.#waiting.splice(0)]) job?.reject(closed);
    this.#replace();
  }

  #next() {
    if (this.#running) return;
    this.#waiting = this.#waiting.filter(({ signal }) => !signal?.aborted);
    const job = this.#waiting.shift();
    if (!job) return this.#thread?.rest();
    try {
      // A worker that has been replaced may still have messages on their way.
      /** @type {Thread} */
      const thread = (this.#thread ??= this.#start((message) => this.#thread === thread && this.#hear(message)));
      [this.#running, this.#hasBegun] = [job, false];
      thread.post(job.request);
    } catch (cause) {
      job.reject(new HeapbaseError({ error: `the solver could not be started: ${cause}`, code: "no_reply" }));
      this.#replace();
    }
  }

  /** @param {Message} message */
  #hear(message) {
    const job = this.#running;
    if ("error" in message) {
      job?.reject(new HeapbaseError(message));
      this.#replace();
    } else if ("reply" in message) {
      const reply = JSON.parse(message.reply);
      if ("error" in reply) job?.reject(new HeapbaseError(reply));
      else job?.resolve(reply);
      this.#running = undefined;
      this.#next();
    } else if ("started" in message) {
      this.#hasBegun = true;
      if (job) this.#stopIfCancelled(job);
    } else if (!job?.signal?.aborted) {
      job?.onProgress?.(message.progress);
    }
  }

  /** @param {Job} job */
  #stopIfCancelled(job) {
    if (job !== this.#running || !this.#hasBegun || !job.signal?.aborted) return;
    setTimeout(() => job === this.#running && this.#replace(), GRACE_MS);
  }

  #replace() {
    this.#thread?.stop();
    this.#thread = this.#running = undefined;
    this.#next();
  }
}
