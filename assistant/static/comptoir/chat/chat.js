// The open chat. The stream only says "something changed"; htmx then fetches what follows the page's cursor.

import { Outbox } from "./outbox.js";
import { isEditingCard, settlePickers } from "./pickers.js";
import { call, headers, kept, takePass, widget } from "./server.js";
import { listen } from "./stream.js";

// In case a nudge is lost on the way.
const POLL_WORKING_MS = 3000;
const POLL_IDLE_MS = 30000;
const NEW_PASS_RETRIES = 10;

const element = (id) => document.getElementById(id);
const [log, scroller, form] = ["log", "scroller", "composer"].map(element);
const box = form.elements.text;
const refresh = () => htmx.trigger(log, "refresh");

// Scrolling: follow the conversation, unless the reader has gone up to reread.

let isFollowing = true;
let knownHeight = 0;
scroller.addEventListener("scroll", () => {
  // A card that shrinks also scrolls the page, but then the height has changed too.
  if (scroller.scrollHeight !== knownHeight) return;
  isFollowing = scroller.scrollTop > latestTop() - 60;
});

// The end, unless that would push off the top a card that has just been proposed, or the start of a quoted page.
function latestTop() {
  const end = scroller.scrollHeight - scroller.clientHeight;
  const last = [...log.querySelectorAll(".request.proposed, .said:has(.plain + .sources), .said.customer, .said.staff")].at(-1);
  if (!last || last.matches(".customer, .staff") || element("outbox").firstChild) return end;
  return Math.min(end, scroller.scrollTop + last.getBoundingClientRect().top - scroller.getBoundingClientRect().top - 8);
}

const follower = new ResizeObserver(() => {
  knownHeight = scroller.scrollHeight;
  if (isFollowing) scroller.scrollTo(0, latestTop());
});
[scroller, scroller.firstElementChild].forEach((watched) => follower.observe(watched));

log.addEventListener("input", () => (isFollowing = false)); // Nothing may move while the customer ticks.

// Problems

function showProblem(responseText) {
  const problem = element("problem");
  try {
    problem.textContent = JSON.parse(responseText).detail;
  } catch {
    problem.textContent = problem.dataset.fallback;
  }
  problem.hidden = false;
}

// The draft: streamed text, shown until its reply is stored or withdrawn.

let draft = null;
let settled = 0;

function drawDraft() {
  const status = element("status").dataset;
  settled = Math.max(settled, Number(status.settled));
  const isLive = draft && status.state === "working" && draft.epoch >= status.epoch && draft.position >= settled;
  element("draft").hidden = !isLive;
  const bubble = element("draft").firstElementChild;
  bubble.className = draft?.html ? "bubble markdown" : "bubble plain";
  if (isLive && draft.html) bubble.innerHTML = draft.html; // Drawn by the server, as the stored reply will be.
  else bubble.textContent = isLive ? draft.text : "";
  // The draft is hidden from screen readers, so nothing in it may take the focus.
  bubble.querySelectorAll("a, table").forEach((each) => (each.tabIndex = -1));
}

// Sending

const outbox = new Outbox(form, {
  onChange: drawOutbox,
  onSent: refresh,
  onOffline: () => (element("offline").hidden = false),
  onRefused(text, responseText) {
    setBox([text, box.value].filter(Boolean).join("\n"));
    showProblem(responseText);
    refresh(); // The visit may have ended.
  },
});

function drawOutbox() {
  const bubbles = outbox.messages.map(({ text }) => {
    const said = Object.assign(document.createElement("div"), { className: "said customer" });
    said.append(Object.assign(document.createElement("div"), { className: "bubble plain", textContent: text }));
    return said;
  });
  element("outbox").replaceChildren(...bubbles);
}

function setBox(text) {
  box.value = text;
  kept.setItem(`typed:${form.action}`, text);
}

function send(text) {
  element("problem").hidden = true;
  isFollowing = true;
  outbox.add(text, isEditingCard());
}

form.addEventListener("submit", (event) => {
  event.preventDefault();
  const text = box.value.trim();
  const isOnlyForCard = fillCard("proof-code", text, /^\d{3}\s?\d{3}$/) || fillCard("proof-email", text, /[\w.+'-]+@[\w-]+(\.[\w-]+)+/);
  if (text && !isOnlyForCard) send(text);
  setBox("");
});

// People answer the card in the message box. Returns whether the text held nothing else.
function fillCard(id, text, pattern) {
  const [field, found] = [element(id), text.match(pattern)?.[0]];
  if (!field || !found || !element("proof").querySelector(".card").open) return false;
  field.value = found;
  if (found === text) field.form.requestSubmit();
  return found === text;
}

box.addEventListener("input", () => kept.setItem(`typed:${form.action}`, box.value));
box.addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
  event.preventDefault();
  if (box.value.trim()) form.requestSubmit();
});
scroller.addEventListener("click", ({ target }) => target.matches(".choices > .choice") && send(target.textContent));
// The page moves after an undo, so the second click of a double one could land on another note's.
log.addEventListener("click", (click) => click.detail > 1 && click.target.closest(".undo") && click.stopPropagation(), true);

// Receiving

let poll;

function settle() {
  // A card that was shown again has moved down: drop its earlier copy.
  const cards = [...log.querySelectorAll(".request")];
  cards.filter((card) => card !== cards.findLast(({ id }) => id === card.id)).forEach((card) => card.remove());
  settlePickers();
  outbox.forget((id) => log.querySelector(`[data-client-id="${id}"]`));
  log.lang = element("status").lang; // The customer's, which may not be the page's.
  drawDraft();
  schedulePoll();
  reportSeen();
  [mayGetNewPass, retries] = [Boolean(element("proof-code")), 0];
}

function schedulePoll() {
  const isUrgent = element("status").dataset.state === "working" || !element("offline").hidden;
  clearTimeout(poll);
  poll = setTimeout(refresh, isUrgent ? POLL_WORKING_MS : POLL_IDLE_MS);
}

document.addEventListener("htmx:configRequest", ({ detail }) => Object.assign(detail.headers, headers()));
document.addEventListener("htmx:afterRequest", ({ detail: { xhr, successful, requestConfig } }) => {
  takePass(xhr.getResponseHeader("Comptoir-Pass"));
  const isUnreachable = xhr.status === 0 || xhr.status >= 500;
  if (requestConfig.verb === "post") {
    element("problem").hidden = true;
    isFollowing ||= successful && !requestConfig.elt.matches(".request .picker"); // A corrected card stays in sight.
    if (!successful) showProblem(xhr.responseText);
    // The card has been replaced, and the focus with it. A frame is refused `autofocus`.
    if (requestConfig.target?.id === "proof") document.querySelector("#proof input")?.focus();
    refresh();
    return;
  }
  element("offline").hidden = !isUnreachable;
  if (successful) settle();
  else if (isUnreachable) schedulePoll();
  else if (xhr.status === 401 || xhr.status === 404) leave();
  else showProblem(xhr.responseText);
});

// The visit has ended, or someone else's has begun: nothing of this chat may stay on the screen.
// But a guest's code also replaces their pass, and the new one may be on its way.
let mayGetNewPass = false;
let retries = 0;

function leave() {
  if (mayGetNewPass && retries++ < NEW_PASS_RETRIES) return void setTimeout(refresh, 300);
  document.querySelector(".frame").hidden = true;
  widget.tell({ is: "ended" });
  widget.go(log.dataset.ended);
}

let reported = Number(log.dataset.seenUpTo);

function reportSeen() {
  const position = Number(element("cursor").value);
  if (position <= reported || document.hidden) return;
  if (!widget.isOpen) return widget.tell({ is: "changed" });
  if (element("status").dataset.state === "working") return; // One report, with the answer.
  const body = new URLSearchParams({ position });
  call(log.dataset.seen, { method: "POST", body, keepalive: true }).then(({ ok }) => ok && (reported = position), () => {});
}

function connect() {
  reportSeen();
  listen(log.dataset.events, {
    changed: refresh,
    draft(latest) {
      draft = latest;
      drawDraft();
    },
  });
}

document.addEventListener("visibilitychange", connect);
addEventListener("online", refresh);
addEventListener("pageshow", ({ persisted }) => persisted && refresh());

htmx.process(document.body);
// On a slow connection people type before this script arrives. A browser may also have restored the kept text itself.
setBox([...new Set([kept.getItem(`typed:${form.action}`), box.value])].filter(Boolean).join("\n"));
form.querySelector(".send").type = "submit";
const linkedCard = element(location.hash.slice(1));
if (linkedCard) {
  isFollowing = false;
  linkedCard.scrollIntoView({ block: "center" });
} else if (matchMedia("(pointer: fine)").matches && (!widget.pass || document.hasFocus())) {
  box.focus();
}
settle();
connect();
outbox.flush();
log.dataset.isLive = "";
