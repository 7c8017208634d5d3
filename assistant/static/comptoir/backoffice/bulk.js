// The inbox's tick boxes. A ticked row keeps its tick, and what was seen of it then, however the list is redrawn.

const [bar, all, counter, keys] = ["bulk", "tick-all", "ticked", "use-keys"].map((id) => document.getElementById(id));
const boxes = () => [...document.querySelectorAll("#result_list [name=row]")];
const seen = new Map(); // By the box's id: its value when it was ticked.

function count() {
  const ticked = boxes().filter((box) => box.checked).length;
  const text = `${counter.dataset.text} ${ticked}`;
  if (counter.textContent !== text) counter.textContent = text;
  all.checked = ticked > 0 && ticked === boxes().length;
  all.indeterminate = ticked > 0 && !all.checked;
}

function remember() {
  for (const box of boxes()) {
    if (box.checked && !seen.has(box.id)) seen.set(box.id, box.value);
    if (box.checked || !seen.delete(box.id)) continue;
    box.value = box.dataset.now; // Ticking it again means that it was read as it is now.
  }
  count();
}

function restore() {
  for (const box of boxes()) {
    box.checked = seen.has(box.id);
    if (box.checked) box.value = seen.get(box.id);
  }
  count();
}

function onKey(event) {
  const row = event.target.closest("#result_list tr");
  const isPlain = !(event.ctrlKey || event.metaKey || event.altKey);
  if (event.key === "Enter" && !isPlain && bar.contains(event.target)) {
    if (!event.repeat) bar.requestSubmit();
  } else if (event.key === "Enter" && event.target.name === "row") {
    row.querySelector("th a").click(); // Or the browser would submit the bar.
  } else if (event.key === "x" && isPlain && row && keys.checked) {
    if (!event.repeat) row.querySelector("[name=row]").click();
  } else return;
  event.preventDefault();
}

all.addEventListener("change", () => boxes().forEach((box) => (box.checked = all.checked)));
document.addEventListener("change", remember);
document.addEventListener("redrawn", restore);
document.addEventListener("keydown", onKey);
addEventListener("pageshow", () => setTimeout(remember)); // After Back, the browser has put the ticks back by then.
remember();
