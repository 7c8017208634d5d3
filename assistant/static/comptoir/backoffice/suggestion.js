// Asks for a draft, and adds it to the reply's box. What the agent has typed or changed is never replaced.

import { parsed } from "./live.js";

const [button, status, reply] = ["suggest", "suggestion", "reply"].map((id) => document.getElementById(id));
let last = "";

function say(text) {
  status.replaceChildren(Object.assign(document.createElement("p"), { className: "quiet", textContent: text }));
}

function insert(text) {
  const typed = last && reply.value.endsWith(last) ? reply.value.slice(0, -last.length) : reply.value;
  reply.value = [typed.trimEnd(), (last = text)].filter(Boolean).join("\n\n");
  reply.dispatchEvent(new Event("input"));
  // An agent who has moved on to another field meanwhile is left there.
  if (document.activeElement.matches("body, #content-start, #suggest")) reply.focus();
}

async function suggest() {
  if (button.ariaDisabled) return;
  button.ariaDisabled = "true";
  say(button.dataset.working);
  try {
    const body = new URLSearchParams({ suggest: 1, csrfmiddlewaretoken: reply.form.elements.csrfmiddlewaretoken.value });
    const fresh = (await parsed(await fetch(location.pathname, { method: "POST", body }))).getElementById("suggestion");
    status.replaceChildren(...fresh.childNodes);
    if (fresh.dataset.text) insert(fresh.dataset.text);
  } catch {
    say(document.getElementById("composer").dataset.unsent);
  }
  button.ariaDisabled = null;
}

export const forgetSuggestion = () => button?.ariaDisabled || status.replaceChildren();

if (button) {
  button.type = "button"; // It sends no form now, so its key presses it at once.
  button.addEventListener("click", suggest);
}
