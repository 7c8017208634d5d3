// Keyboard shortcuts, declared by `data-key`. A key only chooses a decision: Ctrl+Enter makes it.

const STORED_AS = "comptoir-keys";
const toggle = document.getElementById("use-keys");
let chosen = null;

const isField = (element) => element.matches("textarea, select, input:not([type=checkbox], [type=radio])");

function choose(button) {
  chosen?.classList.remove("chosen");
  button?.classList.add("chosen");
  chosen = button;
  const hint = document.getElementById("chosen");
  if (hint) hint.textContent = button ? `${button.textContent} · ${hint.dataset.text}` : "";
  if (button) hint?.scrollIntoView({ block: "nearest" });
}

function move(step) {
  const links = [...document.querySelectorAll("#result_list tbody th a")];
  const at = links.findIndex((link) => link.closest("tr").contains(document.activeElement));
  links[Math.min(Math.max(at + step, 0), links.length - 1)]?.focus();
}

// Among the links of a `data-arrows` group, round and round.
function moveAmong(group, step) {
  const links = [...group.querySelectorAll("a")];
  links.at((links.indexOf(document.activeElement) + step) % links.length).focus();
}

function press(control) {
  if (isField(control)) control.closest("details")?.setAttribute("open", "");
  if (isField(control) || control.dataset.thenFocus === control.id) return control.focus(); // Enter presses it.
  if (control.matches("button:not([type=button])")) choose(control);
  else if (!control.matches("details[open] > summary")) control.click();
  if (control.dataset.thenFocus) (document.getElementById(control.dataset.thenFocus) ?? control).focus();
}

// Ctrl+Shift+Enter and Alt+Enter press the button that has their `data-chord`, also from its form's text box.
function onChord(event) {
  if (event.key !== "Enter" || event.isComposing) return;
  const chord = event.altKey ? "alt" : event.shiftKey && (event.ctrlKey || event.metaKey) ? "shift" : "";
  const button = document.querySelector(`[data-chord="${chord}"]`);
  if (!button?.offsetParent) return;
  if (isField(event.target) && !(event.target.matches("textarea") && event.target.form === button.form)) return;
  event.preventDefault();
  event.stopPropagation();
  if (!event.repeat) button.click();
}

function onKey(event) {
  if (event.isComposing) return;
  if (event.key === "Escape") {
    choose(null);
    if (isField(event.target)) event.target.blur();
  } else if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) {
    if (!chosen?.isConnected || event.repeat) return;
    event.preventDefault(); // Or it would also press whichever button has the focus.
    chosen.click();
  } else if (toggle.checked && !isField(event.target) && !(event.ctrlKey || event.metaKey || event.altKey)) {
    const control = [...document.querySelectorAll("[data-key]")].find((each) => each.dataset.key === event.key);
    const step = { j: 1, k: -1 }[event.key];
    const arrow = { ArrowDown: 1, ArrowRight: 1, ArrowUp: -1, ArrowLeft: -1 }[event.key];
    const group = event.target.closest("[data-arrows]");
    if (step) move(step);
    else if (arrow && group) moveAmong(group, arrow);
    else if (control && !event.repeat) press(control);
    else return;
    event.preventDefault();
  }
}

export function listenToKeys() {
  if (!toggle) return;
  toggle.checked = localStorage.getItem(STORED_AS) !== "off";
  toggle.addEventListener("change", () => {
    localStorage.setItem(STORED_AS, toggle.checked ? "on" : "off");
    choose(null);
  });
  document.addEventListener("keydown", onChord, true);
  document.addEventListener("keydown", onKey);
  // Tab leads from Approve to its reason. Whoever goes to the amount, or clicks, may have changed their mind.
  const isApproving = () => chosen?.value === "approve";
  document.addEventListener("focusin", ({ target }) => isApproving() && target.name === "amount" && choose(null));
  document.addEventListener("pointerdown", ({ target }) => (isApproving() || !isField(target)) && choose(null));
}
