// What every page of the admin does.

import { guardForms } from "./edits.js";
import { listenToKeys } from "./keys.js";
import { stayLive } from "./live.js";

stayLive();
listenToKeys();
guardForms();

// On a phone the admin's tables are stacked, so each cell carries its column's name.
const names = [...document.querySelectorAll("#changelist thead th")].map((head) => head.textContent.trim());
for (const cell of document.querySelectorAll("#changelist tbody td")) cell.dataset.label = names[cell.cellIndex];

// A decision leads to the next request, where the second half of a double click would land on "Approve".
// So does a voucher's step to the next one.
for (const form of document.querySelectorAll("form[data-once], .desk form:has([name=opened])")) {
  form.addEventListener("click", (event) => event.detail > 1 && event.target.matches("button") && event.preventDefault());
}

// A refused form comes back at the top of a long page.
document.querySelector("[aria-invalid=true]")?.focus();

// Tab starts at the page's messages and content, past the header and the menu, unless the page has a better place.
if (document.activeElement === document.body && !document.querySelector("[autofocus]") && !location.hash) {
  document.getElementById("content-start")?.focus({ preventScroll: true });
}
