// The browser's share in guarding a form: `opened` must stay the version that its values were typed against.

const REPEAT_MS = 5000;
const contents = (form) => String(new URLSearchParams(new FormData(form)));

function wasRefilled(form) {
  const blank = form.cloneNode(true);
  blank.reset();
  return contents(blank) !== contents(form);
}

// After Back, a browser fetches the page again and puts back what was typed, but not the version that went with it.
function keepVersions() {
  const versions = { ...history.state?.versions };
  for (const field of document.querySelectorAll("form [name=opened]")) {
    const button = field.form.querySelector("button, [type=submit]");
    const key = `${button?.name}=${button?.value}`;
    if (versions[key] && wasRefilled(field.form)) field.value = versions[key];
    versions[key] = field.value;
    history.replaceState({ ...history.state, versions }, "");
  }
}

// A second press while the first is on its way would be refused, for the change that the first has made.
let last = {};
function dropRepeat(event) {
  if (!event.target.elements.opened) return;
  const now = { at: event.timeStamp, sent: contents(event.target), button: event.submitter };
  if (now.sent === last.sent && now.button === last.button && now.at - last.at < REPEAT_MS) event.preventDefault();
  else last = now;
}

export function guardForms() {
  addEventListener("pageshow", () => setTimeout(keepVersions)); // The values are back by then.
  addEventListener("submit", dropRepeat);
}
