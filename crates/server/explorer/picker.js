// The list of the tables served, which names the table that a game is played from.

import { listed } from "./api.js";
import { byId, make } from "./dom.js";
import { describeExtent, describeKind, holds, isOf } from "./tables.js";

/** @import {Answer, Catalogue, Query, Table} from "./api.js" */

export class TablePicker {
  #select = byId("table", HTMLSelectElement);
  /** @type {Table[]} */
  #tables = [];

  /** @param {(table: Table) => void} picked */
  constructor(picked) {
    this.#select.onchange = () => this.table && picked(this.table);
  }

  /** @returns {Table | undefined} */
  get table() {
    return this.#tables[this.#select.selectedIndex];
  }

  /** @param {Catalogue} catalogue */
  list(catalogue) {
    const file = this.table?.file;
    this.#tables = catalogue.tables;
    const options = this.#tables.map((table) => {
      const about = listed(catalogue, table);
      return make("option", {}, `${about?.title ?? table.game}: ${describeKind(table)}; ${describeExtent(table, about?.look)}`);
    });
    this.#select.replaceChildren(...options, make("option", { disabled: true, hidden: true }, "Choose a table"));
    this.#name(this.#tables.find((table) => table.file === file));
  }

  /**
   * Names the table that is `wanted`, if it holds the opening, and else the table that answered. With no opening, no
   * table is named.
   * @param {Query} query
   * @param {Answer} [opening]
   * @param {Table} [wanted]
   */
  follow(query, opening, wanted = this.table) {
    const suits = opening && wanted && isOf(query, wanted) && holds(wanted, opening);
    this.#name(this.#tables.find(({ file }) => file === (suits ? wanted.file : opening?.table)));
  }

  /** @param {Table | undefined} table */
  #name(table) {
    this.#select.selectedIndex = table ? this.#tables.indexOf(table) : this.#tables.length;
  }
}
