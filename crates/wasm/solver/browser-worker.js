import { listener } from "./instance.js";

async function load() {
  const response = await fetch(new URL("heapbase.wasm", import.meta.url));
  if (!response.ok) throw new Error(`heapbase.wasm has status ${response.status}`);
  return response.arrayBuffer();
}

const answer = listener(load, (message) => postMessage(message));
addEventListener("message", ({ data }) => answer(data));
