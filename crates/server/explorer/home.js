// The front page: the two puzzles, and the tables served.

import { addressOf } from "./address.js";
import * as api from "./api.js";
import { drawPiles } from "./board/piles.js";
import { make, part } from "./dom.js";
import { showFailure } from "./panels/failure.js";
import { describeExtent, describeKind, describeRules, sampleOf } from "./tables.js";
import { positions } from "./words.js";

/** @import {Catalogue, Table} from "./api.js" */

/** @type {Record<string, string | undefined>} */
const STORAGES = { diagram: "as a decision diagram", blocks: "compressed" };

export function showHome() {
  const pictures = /** @type {const} */ ([["matches", [14, 11, 5]], ["bills", Array(10).fill(10)]]);
  for (const [look, [...piles]] of pictures) {
    part(`${look}-picture`).replaceChildren(drawPiles(look, piles, piles, () => false).element);
  }
  part("home").hidden = false;
  listTables();
}

function listTables() {
  const list = async (/** @type {AbortSignal} */ signal) => {
    const catalogue = await api.catalogue(signal);
    const items = catalogue.tables.map((table) => make("li", {}, card(table, catalogue)));
    const none = make("li", { className: "none" }, "None yet. Open a puzzle for the command that generates its table.");
    part("tables").replaceChildren(...(items.length > 0 ? items : [none]));
  };
  new api.Errand().run(list, (failure) => showFailure(failure && { failure, retry: listTables }, part("tables")));
}

/**
 * @param {Table} table
 * @param {Catalogue} catalogue
 */
function card(table, catalogue) {
  const { title, look, needs_id } = api.aboutOf(catalogue, table);
  const { game, game_id, play, metric, storage } = table;
  const lines = [
    describeExtent(table, look),
    describeKind(table),
    [positions(table.positions), STORAGES[storage ?? ""]].filter(Boolean).join(", "),
    ...(needs_id ? [describeRules(table)] : []),
  ];
  const href = addressOf({ game, game_id, play, metric, piles: sampleOf(table, look) });
  return make("a", { className: "card", href }, make("strong", {}, title), ...lines.map((line) => make("span", {}, line)));
}
