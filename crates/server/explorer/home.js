// The front page: the two puzzles, and the tables served.

import { addressOf, sampleOf } from "./address.js";
import { make, part } from "./dom.js";
import { drawPiles } from "./piles.js";
import { counted, describeBox, describeKind, titleOf } from "./words.js";

/** @import {Table} from "./api.js" */

/** @param {Table[]} tables */
export function showHome(tables) {
  const pictures = /** @type {const} */ ([["matches", [14, 11, 5]], ["bills", Array(10).fill(10)]]);
  for (const [look, [...piles]] of pictures) {
    part(`${look}-picture`).replaceChildren(drawPiles(look, piles, piles, () => false).element);
  }
  const items = tables.map((table) => {
    const link = make(
      "a",
      { className: "card", href: addressOf(sampleOf(table)) },
      make("strong", {}, titleOf(table.game)),
      make("span", {}, `${describeBox(table)}, ${describeKind(table)}`),
      make("span", {}, counted(table.positions, "position")),
    );
    return make("li", {}, link);
  });
  const none = make("li", { className: "none" }, "None yet. Open a puzzle for the command that generates its table.");
  part("tables").replaceChildren(...(items.length > 0 ? items : [none]));
  part("home").hidden = false;
}
