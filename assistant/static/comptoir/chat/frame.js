// The widget's frame. A link or a form cannot carry the pass, so this fetches each page and puts it in place.

import { headers, takePass, widget } from "./server.js";

const HOME = "/chat/";
const OUR_PATHS = /^\/(chat(?!\/sign-in)|help|vouchers\/[\w-]+\/receipt)\//;
const isOurs = (url) => url.origin === location.origin && OUR_PATHS.test(url.pathname);
const frameFor = (path) => `${location.pathname}?to=${encodeURIComponent(path)}`;

// Only an allowed origin can be the parent: the frame's security policy sees to that.
let shop;
widget.tell = (news) => parent.postMessage(news, shop);
widget.go = (path) => location.replace(frameFor(path)); // A new document, and no step in the shop's history.

addEventListener("message", ({ source, origin, data }) => {
  if (source !== parent || typeof data?.pass !== "string") return;
  const isFirst = !shop;
  const isRenewed = data.pass !== widget.pass;
  shop = origin;
  Object.assign(widget, { pass: data.pass, language: data.language, isOpen: data.isOpen });
  const wanted = new URL(new URLSearchParams(location.search).get("to") ?? HOME, location);
  if (isFirst) load(isOurs(wanted) ? wanted.pathname + wanted.search : HOME);
  else if (isRenewed && !document.getElementById("composer")) widget.go(HOME);
  else document.dispatchEvent(new Event("visibilitychange"));
  if (data.takesFocus) focusBox();
});
addEventListener("load", () => parent.postMessage({ is: "loading" }, "*"));

function focusBox() {
  if (matchMedia("(pointer: fine)").matches) document.querySelector("#composer textarea")?.focus();
}

function close() {
  widget.isOpen = false; // The shop's page may be slow to say so, and a reply that comes meanwhile is not read.
  widget.tell({ is: "closing" });
}

async function load(path, options = {}) {
  const response = await fetch(path, { ...options, headers: { Accept: "text/html", ...headers() } }).catch(() => null);
  if (!response || response.status > 500) return void (document.getElementById("unreachable").hidden = false);
  takePass(response.headers.get("Comptoir-Pass"));
  const next = response.headers.get("Location");
  if (next) return options.method ? widget.go(next) : load(next);
  if (!options.method) history.replaceState(null, "", frameFor(path));
  await draw(new DOMParser().parseFromString(await response.text(), "text/html"));
}

async function draw(page) {
  const scripts = [...page.querySelectorAll("script[type=module]")].map(({ src }) => src);
  page.querySelectorAll("script, noscript").forEach((element) => element.remove());
  document.documentElement.lang = page.documentElement.lang;
  document.head.append(...[...page.head.querySelectorAll("link")].filter(isNewLink));
  const ours = [...document.querySelectorAll("body > .ours")];
  document.body.replaceChildren(...page.body.childNodes, ...ours);
  ours[0].ariaLabel = ours[0].dataset[document.documentElement.lang];
  if (document.hasFocus()) focusBox(); // People type as soon as they see it.
  for (const script of scripts) await import(script);
}

const isNewLink = ({ href }) => ![...document.head.querySelectorAll("link")].some((link) => link.href === href);

async function fileAt(url) {
  const response = await fetch(url, { headers: headers() });
  if (!response.ok) throw new Error(`${url}: ${response.status}`, { cause: response.status });
  return URL.createObjectURL(await response.blob());
}

new MutationObserver(() => {
  for (const image of document.querySelectorAll("img[data-private-src]")) {
    fileAt(image.dataset.privateSrc).then((url) => (image.src = url), console.warn);
    delete image.dataset.privateSrc;
  }
}).observe(document.body, { childList: true, subtree: true });

document.addEventListener("click", async (click) => {
  if (click.target.closest("#close")) return close();
  const link = click.target.closest("a[href]");
  if (!link || link.protocol === "blob:") return;
  if (link.getAttribute("href").startsWith("#")) {
    click.preventDefault();
    document.getElementById(decodeURIComponent(link.hash.slice(1)))?.scrollIntoView();
  } else if (link.dataset.file) {
    click.preventDefault();
    const href = await fileAt(link.href).catch(({ cause }) => (cause === 429 ? cause : null));
    if (href === 429) await load(link.pathname, { method: "GET" }); // Its page says when to try again.
    else if (href) Object.assign(document.createElement("a"), { href, download: link.dataset.file }).click();
    else document.getElementById("unreachable").hidden = false;
  } else if (isOurs(link)) {
    click.preventDefault();
    widget.go(link.pathname + link.search);
  } else {
    link.target = "_blank";
  }
});

document.addEventListener("submit", (event) => {
  if (event.defaultPrevented) return; // The page's own script, or htmx, has it.
  if (event.target.method === "dialog") return; // A card's form, which goes nowhere until htmx has loaded.
  event.preventDefault();
  load(event.target.getAttribute("action"), { method: "POST", body: new URLSearchParams(new FormData(event.target, event.submitter)) });
});

document.addEventListener("keydown", ({ key }) => {
  if (key === "Escape" && !document.querySelector(":popover-open")) close();
});
