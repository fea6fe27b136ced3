// Opens the page that the address asks for.

import { setupOf } from "./address.js";
import * as api from "./api.js";
import { part } from "./dom.js";
import { showHome } from "./home.js";
import { PlayPage } from "./play.js";

try {
  const [tables, rules] = await Promise.all([api.tables(), api.rules()]);
  const setup = setupOf(location.search);
  if (setup) new PlayPage(setup, tables, rules);
  else showHome(tables);
} catch (error) {
  if (!(error instanceof api.Failure)) throw error;
  part("trouble").textContent = `The server did not list its tables. ${error.message}`;
  part("trouble").hidden = false;
}
