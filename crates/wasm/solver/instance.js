// What a worker does, in Node or in a browser: it runs the WebAssembly, whose side of this is src/abi.rs.

/**
 * @typedef {{question: string, fields: Record<string, string>, memory: number}} Request
 * @typedef {{started: true} | {progress: string} | {reply: string} | {error: string, code: string}} Message
 *   After an `error` the worker is of no more use.
 */

const PAGE_BYTES = 1 << 16;
/** Room for the module's stack and its constants. */
const FIRST_PAGES = 128;
const MOST_PAGES = 1 << 16;
/** The least time between two reports of progress. */
const REPORT_MS = 100;

/**
 * @param {() => Promise<BufferSource>} load gives the bytes of the WebAssembly
 * @param {(message: Message) => void} post
 * @returns {(request: Request) => Promise<void>} what answers each request
 */
export function listener(load, post) {
  /** @type {((request: Request) => void) | undefined} */
  let answer;
  return async (request) => {
    try {
      answer ??= await instantiate(await load(), request.memory, post);
    } catch (cause) {
      return post({ error: `the solver could not be loaded: ${cause}`, code: "no_reply" });
    }
    post({ started: true });
    answer(request);
  };
}

/**
 * @param {BufferSource} bytes
 * @param {number} budget the bytes that the solver plans for
 * @param {(message: Message) => void} post
 */
async function instantiate(bytes, budget, post) {
  // Lists of moves, and the work that is kept from earlier questions, come on top of the budget.
  const maximum = Math.min(MOST_PAGES, 2 * (FIRST_PAGES + Math.ceil(budget / PAGE_BYTES)));
  const memory = new WebAssembly.Memory({ initial: FIRST_PAGES, maximum });
  // An address past 2 GiB arrives as a negative number.
  const view = (/** @type {number} */ start, /** @type {number} */ length) =>
    new Uint8Array(memory.buffer, start >>> 0, length >>> 0);
  let [question, panic, reported] = [new Uint8Array(), "", 0];
  /** @type {((text: string) => void)[]} by the numbers of `Told` */
  const listeners = [
    (reply) => post({ reply }),
    (progress) => {
      if (performance.now() - reported < REPORT_MS) return;
      reported = performance.now();
      post({ progress });
    },
    (text) => (panic = text),
  ];
  const heapbase = {
    read_question: (/** @type {number} */ start) => view(start, question.length).set(question),
    tell: (/** @type {number} */ what, /** @type {number} */ start, /** @type {number} */ length) =>
      listeners[what](new TextDecoder().decode(view(start, length))),
    now: () => performance.now(),
  };
  const { instance } = await WebAssembly.instantiate(bytes, { heapbase, env: { memory } });
  const answer = /** @type {(length: number, memory: number) => void} */ (instance.exports.answer);
  return (/** @type {Request} */ request) => {
    question = new TextEncoder().encode(JSON.stringify(request));
    try {
      answer(question.length, budget);
    } catch (cause) {
      // Rust stops with no message of its own only when it is refused memory.
      const reason = panic || (/unreachable/i.test(`${cause}`) ? "it ran out of memory" : cause);
      post({ error: `the solver stopped: ${reason}`, code: "crashed" });
    }
  };
}
