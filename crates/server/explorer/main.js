// Shows the page that the address asks for.

import { setupOf } from "./address.js";
import { solves } from "./api.js";
import { part } from "./dom.js";
import { HomePage } from "./home.js";
import { PlayPage } from "./play.js";
import { OPPONENT } from "./words.js";

for (const element of document.querySelectorAll(solves ? ".served" : ".solved")) element.setAttribute("hidden", "");
for (const element of document.querySelectorAll(".opponent")) {
  element.textContent = element.textContent.replace("table", OPPONENT);
}

const [home, play] = [new HomePage(), new PlayPage()];

function route() {
  const setup = setupOf(location);
  if (part(setup ? "play" : "home").hidden) scrollTo(0, 0);
  part("failure").hidden = true;
  (setup ? home : play).close();
  if (setup) play.follow(setup);
  else home.show();
}

// A link to a fragment comes here too, and so keeps the solver's work.
window.onpopstate = route;
route();
