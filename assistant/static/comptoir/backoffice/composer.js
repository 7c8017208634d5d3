// An agent's reply and note. A text leaves its box only once the server has it, and outlives a reload.

import { chosenFiles, dropFiles } from "./file_picker.js";
import { dropJustDone } from "./just_done.js";
import { draw, parsed } from "./live.js";
import { forgetSuggestion } from "./suggestion.js";

const [composer, problem, reply] = ["composer", "problem", "reply"].map((id) => document.getElementById(id));
let isSending = false;

const draftKey = (box) => `comptoir-draft:${composer.dataset.staff}:${location.pathname}:${box.id}`;

function keepDraft(box) {
  if (box.value) sessionStorage.setItem(draftKey(box), box.value);
  else sessionStorage.removeItem(draftKey(box));
}

// On to the next conversation. Nothing more is sent from this page, unless Back returns to it.
function moveOn(address, typed) {
  if (reply.value.startsWith(typed)) reply.value = reply.value.slice(typed.length);
  keepDraft(reply);
  dropFiles(chosenFiles());
  addEventListener("pageshow", () => location.reload());
  location.assign(address);
}

async function send(event) {
  event.preventDefault();
  if (isSending) return;
  const form = event.target;
  const box = form.querySelector("textarea");
  const typed = box?.value;
  const files = box === reply ? chosenFiles() : [];
  isSending = composer.ariaBusy = true;
  try {
    const fields = new FormData(form, event.submitter);
    if (!files.length) fields.delete("file");
    const body = files.length ? fields : new URLSearchParams(fields);
    const signal = AbortSignal.timeout(files.length ? 600_000 : 20_000);
    const headers = { "Sent-By-Script": "1" };
    const response = await fetch(location.href, { method: "POST", body, headers, signal });
    if (response.headers.has("Go-To")) return moveOn(response.headers.get("Go-To"), typed);
    const page = await parsed(response);
    const refusal = page.getElementById("problem");
    problem.textContent = refusal ? refusal.textContent : composer.dataset.unsent;
    if (refusal) draw(page);
    if (!problem.textContent) dropJustDone();
    if (box && !problem.textContent) {
      form.elements.client_id.value = page.querySelector("[name=client_id]").value;
      if (box.value.startsWith(typed)) box.value = box.value.slice(typed.length); // They may have typed on.
      keepDraft(box);
      dropFiles(files);
      if (box === reply) forgetSuggestion();
      document.getElementById("show-latest").click();
    }
  } catch {
    problem.textContent = composer.dataset.unsent;
  }
  isSending = composer.ariaBusy = false;
}

for (const id of ["reply-form", "note-form", "take-form"]) document.getElementById(id).addEventListener("submit", send);

for (const box of composer.querySelectorAll("textarea")) {
  box.value ||= sessionStorage.getItem(draftKey(box)) ?? "";
  box.addEventListener("input", () => keepDraft(box));
  box.addEventListener("keydown", (event) => {
    if (event.key === "Enter" && (event.ctrlKey || event.metaKey) && !event.repeat) box.form.requestSubmit();
  });
}

// Their keys also work while the note is open.
document.getElementById("file-picker").addEventListener("click", () => (document.getElementById("mode-reply").checked = true));

document.addEventListener("read", ({ detail }) => (reply.form.elements.seen.value = detail));
