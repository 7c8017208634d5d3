// Assigns and tags without leaving the page, so that the reply being typed stays as it is.

import { dropJustDone } from "./just_done.js";
import { draw, parsed } from "./live.js";

const [team, problem, reply, tag] = ["team", "team-problem", "reply", "tag"].map((id) => document.getElementById(id));
let isSending = false;

async function send(event) {
  event.preventDefault();
  if (isSending) return;
  const [form, typed] = [event.target, tag.value];
  isSending = true;
  try {
    const body = new URLSearchParams(new FormData(form, event.submitter));
    const page = await parsed(await fetch(location.href, { method: "POST", body, signal: AbortSignal.timeout(20_000) }));
    problem.textContent = page.getElementById(problem.id).textContent;
    draw(page);
    if (!problem.textContent) dropJustDone();
    if (form.id === "assign-form") {
      form.reset();
      document.getElementById("assign").focus(); // Out of the list, so that the next key is a shortcut.
    } else if (form.id === "untag-form") {
      (form.querySelector("button") ?? document.getElementById("add-tag")).focus();
    } else if (!problem.textContent && tag.value.startsWith(typed)) {
      tag.value = tag.value.slice(typed.length);
    }
  } catch {
    problem.textContent = team.dataset.unsent;
  }
  isSending = false;
}

team.addEventListener("submit", send);
document.addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || !event.target.matches("#assignee, #correction select")) return;
  event.preventDefault();
  event.target.form.requestSubmit();
});

// The server checks a snooze's day. Half a day left in its field must not hold a reply back.
reply.form.noValidate = true;
reply.form.addEventListener("click", ({ target }) => target.closest("#snooze summary") && document.getElementById("mode-reply").click());
reply.form.addEventListener("toggle", ({ target }) => target.id === "snooze" && target.scrollIntoView({ block: "nearest" }), true);
reply.form.addEventListener("keydown", (event) => {
  const snooze = event.target.closest("#snooze");
  if (snooze && event.key === "Escape") {
    snooze.open = false;
    snooze.querySelector("summary").focus();
  } else if (snooze && event.key === "Enter" && event.target.matches("input")) {
    event.preventDefault(); // Or it would press the form's first button, which is "Send".
    document.getElementById("snooze-chosen").click();
  }
});

// The second half of a double click would land on "Reopen", or on the next customer's "Close".
for (const form of [reply.form, document.getElementById("take-form")]) {
  form.addEventListener("click", (event) => event.detail > 1 && event.target.closest("button") && event.preventDefault());
}
