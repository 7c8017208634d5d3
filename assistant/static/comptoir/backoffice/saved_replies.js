// Finds a saved reply, puts it in the box, and points to the placeholders that it could not fill.

const [saved, reply, unfilled, none] = ["saved-replies", "reply", "unfilled", "no-saved-reply"].map((id) =>
  document.getElementById(id),
);
const [summary, search] = ["summary", "input"].map((name) => saved.querySelector(name));
const PLACEHOLDER = new RegExp(`\\{\\s*(?:${saved.dataset.placeholders})\\s*\\}`, "gi");

const folded = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
const shownChoices = () => [...saved.querySelectorAll("button:not([hidden])")];

function narrow() {
  const words = folded(search.value).split(/\s+/);
  for (const choice of saved.querySelectorAll("button")) {
    const text = folded(`${choice.firstChild.textContent} ${choice.value}`);
    choice.hidden = !words.every((word) => text.includes(word));
  }
  none.hidden = !search.value || shownChoices().length > 0;
}

function nameUnfilled() {
  const left = [...new Set(reply.value.match(PLACEHOLDER))].join(" ");
  const text = left && `${unfilled.dataset.text} ${left}`;
  if (unfilled.textContent !== text) unfilled.textContent = text; // Or a screen reader repeats it at each letter.
}

function close() {
  saved.open = false;
  search.value = "";
  narrow();
  reply.focus();
}

function insert(text) {
  const gap = /\S$/.test(reply.value.slice(0, reply.selectionStart)) ? " " : "";
  reply.setRangeText(gap + text, reply.selectionStart, reply.selectionEnd, "end");
  close();
  const [first] = reply.value.matchAll(PLACEHOLDER);
  if (first) reply.setSelectionRange(first.index, first.index + first[0].length);
  reply.dispatchEvent(new Event("input", { bubbles: true }));
}

summary.addEventListener("click", (event) => {
  if (saved.open) return;
  event.preventDefault();
  document.getElementById("mode-reply").checked = saved.open = true;
  if (matchMedia("(hover: hover)").matches) search.focus(); // A phone's keyboard would hide the replies.
});
saved.addEventListener("click", (event) => {
  const choice = event.target.closest("button");
  if (!choice) return;
  event.preventDefault();
  insert(choice.value);
});
saved.addEventListener("keydown", (event) => {
  if (event.isComposing || !saved.open) return;
  const stops = [search, ...shownChoices()];
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (step) stops[stops.indexOf(event.target) + step]?.focus();
  else if (event.key === "Escape") close();
  else if (event.key === "Enter" && event.target === search) stops[1]?.click();
  else return;
  event.preventDefault();
});
search.addEventListener("input", narrow);
reply.addEventListener("input", nameUnfilled);
document.addEventListener("redrawn", narrow);
addEventListener("load", nameUnfilled); // A draft is back by then.
