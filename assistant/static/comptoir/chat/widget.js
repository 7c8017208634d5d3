// Comptoir's widget: a button on the shop's page, and a frame with the chat once it is pressed.
// It sets no cookie. This page says who the customer is, and the frame asks it each time it loads.
(() => {
  if (window.Comptoir) return;
  const tag = document.currentScript ?? document.querySelector('script[src*="/widget.js"]');
  const origin = new URL(tag.src).origin;
  const POLL_MS = 15000;
  const STYLE = `
    :host { all: initial; position: fixed; z-index: 2147483000; }
    * { box-sizing: border-box; }
    [hidden] { display: none !important; }
    button, iframe { position: fixed; right: 20px; border: 0; box-shadow: 0 4px 24px #0004; }
    .left { right: auto; left: 20px; }
    button { bottom: 20px; display: grid; place-items: center; width: 56px; height: 56px; padding: 0; border-radius: 50%; cursor: pointer; }
    button:focus-visible { outline: 2px solid #fff; box-shadow: 0 0 0 5px #000; }
    svg { width: 26px; height: 26px; fill: none; stroke: currentColor; stroke-width: 2; stroke-linecap: round; stroke-linejoin: round; }
    b { position: absolute; top: -3px; right: -3px; min-width: 22px; padding: 0 5px; border: 2px solid #fff; border-radius: 11px; background: #b3261e; color: #fff; font: 700 12px/18px system-ui, sans-serif; }
    iframe { bottom: 88px; width: 400px; height: min(700px, 100dvh - 108px); border-radius: 16px; background: Canvas; color-scheme: light dark; }
    @media (max-width: 480px), (max-height: 480px) {
      iframe, iframe.left { inset: 0; width: 100%; height: 100dvh; border-radius: 0; }
      button[aria-expanded="true"] { z-index: 1; }
      button[aria-expanded="true"].covered { display: none; }
    }
    @media print { :host { display: none; } }`;

  // Storage can be refused, and then lasts as long as the page.
  const store = (area) => {
    let kept = {};
    return (value) => {
      try {
        if (value) window[area].setItem("comptoir", JSON.stringify((kept = value)));
        return JSON.parse(window[area].getItem("comptoir")) ?? {};
      } catch {
        return (kept = value ?? kept);
      }
    };
  };
  const browser = store("localStorage"); // { who, pass }: whom the latest page named, and a guest's pass.
  const tab = store("sessionStorage"); // { openFor }

  function claimsOf(token) {
    try {
      return JSON.parse(atob(token.split(".")[1].replaceAll("-", "+").replaceAll("_", "/"))) ?? {};
    } catch {
      return {};
    }
  }

  // A shop signs a new token for each page, so customers are told apart by a digest of their address.
  function whoIs(token) {
    let digest = 0n;
    const address = String(claimsOf(token).email ?? token).trim();
    // Only A to Z: in lower case, the Kelvin sign is someone else's k.
    for (const letter of address.replace(/[A-Z]/g, (capital) => capital.toLowerCase())) {
      digest = BigInt.asUintN(64, digest * 1099511628211n + BigInt(letter.codePointAt(0)));
    }
    return token ? digest.toString(36) : "";
  }

  let token = "";
  let shown; // Whose chat this page shows: "" for a guest's, or null for none.
  let frame, poll, unread, latest = 0;

  function pass() {
    const { who = "", pass = "none" } = browser();
    if (!who) return pass;
    return who === whoIs(token) ? `token ${token}` : null; // Null: another tab has named someone else.
  }
  const language = () =>
    String(tag.dataset.lang || claimsOf(token).lang || document.documentElement.lang || navigator.language).slice(0, 2).toLowerCase();
  const emit = (name, detail) => dispatchEvent(new CustomEvent(`comptoir:${name}`, { detail }));

  const host = document.createElement("comptoir-widget");
  const root = host.attachShadow({ mode: "open" });
  const sheet = new CSSStyleSheet(); // Unlike a style element, it needs nothing of the shop's security policy.
  sheet.replaceSync(STYLE);
  root.adoptedStyleSheets = [sheet];
  const add = (parent, name, space = "1999/xhtml") => parent.appendChild(document.createElementNS(`http://www.w3.org/${space}`, name));
  const button = Object.assign(add(root, "button"), { type: "button", className: tag.dataset.position ?? "", hidden: true });
  const icon = add(button, "svg", "2000/svg");
  const outline = add(icon, "path", "2000/svg");
  const count = add(button, "b");
  icon.setAttribute("viewBox", "0 0 24 24");
  const isOpen = () => Boolean(frame && !frame.hidden);

  // A frame that the server did not fill has no close button, and would cover a phone's whole screen.
  function dropIfDead({ target }) {
    setTimeout(() => {
      if (target !== frame || frame.isListening) return;
      frame = frame.remove();
      show(false);
    }, 3000);
  }

  function draw() {
    button.setAttribute("aria-expanded", isOpen());
    button.classList.toggle("covered", Boolean(frame?.isListening));
    outline.setAttribute("d", isOpen() ? "M6 9l6 6 6-6" : "M21 12a8 8 0 0 1-8 8H4l1.5-4A8 8 0 1 1 21 12z");
    count.textContent = unread > 9 ? "9+" : unread;
    count.hidden = !unread || isOpen();
  }

  function tell(takesFocus = false) {
    const news = { pass: pass(), language: language(), isOpen: isOpen(), takesFocus };
    if (news.pass && frame?.isListening) frame.contentWindow.postMessage(news, origin);
  }

  function show(isWanted, takesFocus = true) {
    tab(isWanted ? { openFor: shown } : {});
    if (button.hidden) return; // It opens once the server has answered.
    if (isWanted && !frame) {
      frame = document.createElement("iframe");
      Object.assign(frame, { className: tag.dataset.position ?? "", title: button.title, src: `${origin}/widget/frame/`, onload: dropIfDead });
      root.append(frame);
    }
    if (frame) frame.hidden = !isWanted;
    draw();
    if (takesFocus) (isWanted ? frame : button).focus();
    tell(takesFocus);
    if (!isWanted) check();
  }

  async function check(retired = "") {
    clearTimeout(poll);
    const asked = ++latest;
    if (!pass()) return;
    const body = new URLSearchParams({ pass: pass(), lang: language(), retired });
    const response = await fetch(`${origin}/widget/status/`, { method: "POST", body, credentials: "omit", keepalive: true }).catch(() => null);
    const status = await response?.json().catch(() => null);
    if (asked !== latest) return;
    if (response?.status === 403) return console.warn("Comptoir:", status?.detail);
    if (!response?.ok || !status || status.expects_news) poll = setTimeout(() => document.hidden || check(), POLL_MS);
    if (!response?.ok || !status) return;

    button.hidden = !status.is_shown;
    button.title = status.title;
    button.ariaLabel = [status.title, status.news].filter(Boolean).join(", ");
    Object.assign(button.style, { background: status.colour, color: status.ink });
    if (unread !== status.unread) emit("unread", (unread = status.unread));
    draw();
    if (!frame && tab().openFor === shown) show(true, false);
    if (status.refusal) refuse(status.refusal);
  }

  let refused;
  function refuse(cause) {
    if (refused) return; // Once, or a page that answers with another bad token would loop.
    refused = setTimeout(() => (refused = null), POLL_MS);
    console.warn("Comptoir:", cause);
    emit("expired");
  }

  // Follow whom the browser's latest page has named.
  function follow(retired) {
    const who = pass() ? (browser().who ?? "") : null;
    if (who !== shown) {
      frame?.remove();
      [frame, shown, unread, button.hidden] = [null, who, 0, true];
      draw();
    }
    tell();
    check(retired);
  }

  function identify(given, isLogout = false) {
    token = String(given ?? "").trim();
    const { who = "", pass } = browser();
    if (who === whoIs(token) && !isLogout) return follow();
    browser({ who: whoIs(token) });
    shown = undefined;
    follow(pass);
  }

  addEventListener("message", ({ source, origin: from, data }) => {
    if (from !== origin || !frame || source !== frame.contentWindow) return;
    if (data.pass && shown === "") browser({ pass: data.pass });
    frame.isListening = true;
    draw();
    if (data.is === "loading") {
      // Chrome moves a frame from another site to a process of its own as it loads, and the keyboard does not follow.
      if (root.activeElement === frame) source.focus();
      tell();
    }
    if (data.is === "closing") show(false);
    if (data.is === "changed" && !isOpen()) check();
    if (data.is === "ended") check();
  });
  addEventListener("storage", ({ key }) => (key === "comptoir" || key === null) && follow());
  addEventListener("pageshow", ({ persisted }) => persisted && follow());
  document.addEventListener("visibilitychange", () => document.hidden || check());
  button.addEventListener("click", () => show(!isOpen()));
  // Pages that replace their body, as Turbo does, would lose the widget with it.
  document.documentElement.append(host);

  window.Comptoir = {
    open: () => show(true),
    close: () => show(false),
    identify: (given) => identify(given),
    logout: () => (tab({}), identify("", true)),
  };
  if (performance.getEntriesByType("navigation")[0]?.type === "back_forward") {
    token = tag.dataset.token?.trim() ?? ""; // An old page must not sign its customer in again.
    follow();
  } else {
    identify(tag.dataset.token);
  }
  emit("ready");
})();
