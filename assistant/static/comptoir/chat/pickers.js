// Ticks, counts and a reason. A card whose ticks differ from its price offers a new price, and no confirmation.

const log = document.getElementById("log");
const edits = new Map(); // By card, so that they outlive its being drawn again.
let awaitedCard = null; // Tells the card that the customer has just asked for, which gets the focus.

// A starter inside a card asks for another card, and changes nothing of this one.
const cardOf = (part) => (part.closest(".starter") ? null : part.closest(".request"));
const fieldsOf = (card) => [...card.querySelectorAll("input[id], select, textarea")].filter(cardOf);
const valueOf = (field) => (field.type === "checkbox" ? field.checked : field.value);

function isChanged(field) {
  if (field.type === "checkbox") return field.checked !== field.defaultChecked;
  if (field.options) return field.selectedIndex !== Math.max([...field.options].findIndex((each) => each.defaultSelected), 0);
  const isUnticked = field.closest(".picker-line:not(:has(:checked))");
  return !isUnticked && field.value !== field.defaultValue;
}

function noteEdits(card) {
  const fields = fieldsOf(card);
  if (card.classList.toggle("is-changed", fields.some(isChanged))) {
    edits.set(card.id, new Map(fields.map((field) => [field.id, valueOf(field)])));
  } else {
    edits.delete(card.id);
  }
}

function restoreEdits(id, values) {
  const card = document.getElementById(id);
  if (!card?.querySelector(".picker")) return void edits.delete(id);
  for (const field of fieldsOf(card).filter((each) => values.has(each.id) && values.get(each.id) !== valueOf(each))) {
    field[field.type === "checkbox" ? "checked" : "value"] = values.get(field.id);
    field.closest("details")?.setAttribute("open", "");
  }
  noteEdits(card);
}

log.addEventListener("input", ({ target }) => {
  if (!target.closest(".picker")) return;
  if (target.matches(".picker-line :is([type=number], .wanted)")) target.closest(".picker-line").querySelector("[type=checkbox]").checked = true;
  if (cardOf(target)) noteEdits(cardOf(target));
});

log.addEventListener("click", (click) => {
  // The remedies appear where "Update the amount" was, so the second click of a double one must not reach them.
  if (click.detail > 1 && click.target.closest(".remedies")) click.preventDefault();
  const card = click.target.matches(".picker [type=reset]") && click.target.closest(".request");
  if (!card) return;
  click.target.form.reset();
  noteEdits(card);
  card.querySelector(".question").focus();
});

log.addEventListener("htmx:beforeRequest", ({ target: form }) => {
  if (!form.matches(".picker")) return;
  const [card, seen] = [cardOf(form), new Set(log.querySelectorAll(".request"))];
  awaitedCard = (each) => !seen.has(each) && (card ? each.id === card.id : each.dataset.order === form.elements.order.value);
});
log.addEventListener("htmx:responseError", ({ target }) => target.matches(".picker") && (awaitedCard = null));

export const isEditingCard = () => edits.size > 0;

// Call it after each update of the log.
export function settlePickers() {
  [...edits].forEach(([id, values]) => restoreEdits(id, values));
  // A reply's picker has done its work once a card or another picker follows for the same order.
  const forOrders = [...log.querySelectorAll("[data-order]")];
  forOrders.forEach((each, index) => {
    const isOvertaken = forOrders.slice(index + 1).some(({ dataset }) => dataset.order === each.dataset.order);
    if (isOvertaken && each.matches(".asked")) each.remove();
  });
  const card = awaitedCard && [...log.querySelectorAll(".request.proposed")].findLast(awaitedCard);
  if (!card) return;
  awaitedCard = null;
  log.querySelectorAll(".order details[open]").forEach((opened) => opened.contains(document.activeElement) && (opened.open = false));
  // It says the amount, and Enter on it confirms nothing.
  if (!document.activeElement.matches("textarea")) card.querySelector(".question").focus({ preventScroll: !card.matches(".is-corrected") });
}
