// The form on which staff start a request: it opens on its first field, and Ctrl+Enter takes its next step.

const form = document.getElementById("request-form");
let isEdited = false;

// What was edited is calculated again before anything is made, and that is the first button's job.
function onKey(event) {
  if (event.key !== "Enter" || !(event.ctrlKey || event.metaKey) || event.isComposing || event.target.closest("a")) return;
  event.preventDefault();
  const button = event.target.closest("#request-form button") ?? form.querySelector(isEdited ? "button" : "button.primary");
  if (!event.repeat) button?.click();
}

form.addEventListener("input", () => (isEdited = true));
document.addEventListener("keydown", onKey);

// On a phone, its keyboard would hide the form.
if (matchMedia("(hover: hover)").matches && !form.querySelector("[autofocus], [aria-invalid=true]")) {
  const first = form.querySelector(":is(input:not([type=hidden]), select, textarea):enabled");
  first?.focus();
  if (first?.type === "number") first.select();
}
