// A link carries its secret in the fragment, which no server or proxy is sent. This passes it on in a POST.

const form = document.getElementById("arrival");
const carried = new URLSearchParams(location.hash.slice(1));
history.replaceState(null, "", location.pathname);

const name = ["token", "key"].find((each) => carried.has(each));
if (name) {
  form.append(Object.assign(document.createElement("input"), { type: "hidden", name, value: carried.get(name) }));
  if (carried.has("request")) form.action += `#request-${encodeURIComponent(carried.get("request"))}`;
  form.submit(); // Before the page has loaded, so the chat takes its place in the history.
} else {
  location.replace(form.dataset.home);
}
