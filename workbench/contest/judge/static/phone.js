// Loads the judge's pages in place, so that a tap with no connection loses neither the page nor
// the vote's place. Without this script they still work, as plain forms.
const READING_MS = 500; // A tap sooner than this after a page shows was meant for the one before.
const LOOK_AGAIN_MS = 3000;
let ready = false;
let request = 0;
let timer;

function setReady(state) {
  ready = state;
  for (const button of document.querySelectorAll("button")) button.disabled = !state;
}

function showed() {
  history.replaceState(null, "", document.body.dataset.path);
  setReady(false);
  clearTimeout(timer);
  timer = setTimeout(() => setReady(true), document.getElementById("code") ? 0 : READING_MS);
}

async function fetched(url, body) {
  const stop = new AbortController();
  setTimeout(() => stop.abort(), 10000);
  const response = await fetch(url, { method: body ? "POST" : "GET", body, signal: stop.signal });
  const page = new DOMParser().parseFromString(await response.text(), "text/html");
  if (!page.body.dataset.path) throw new Error("A network's own page answered.");
  return page;
}

function show(page) {
  document.querySelector("style").replaceWith(page.querySelector("style"));
  document.body.replaceWith(page.body);
  showed();
}

async function go(url, body, isNewStep) {
  const own = ++request;
  clearTimeout(timer);
  setReady(false);
  try {
    const page = await fetched(url, body);
    if (own !== request) return;
    if (isNewStep && page.body.dataset.path !== location.pathname) history.pushState(null, "");
    show(page);
  } catch {
    if (own !== request) return;
    document.getElementById("offline").hidden = false;
    showed();
  }
}

// A finished judge is given a late team's sentences.
async function lookAgain() {
  const own = request;
  const page = document.getElementById("done") && ready && (await fetched("/judge").catch(() => null));
  if (page && own === request && page.getElementById("sentence")) show(page);
  setTimeout(lookAgain, LOOK_AGAIN_MS);
}

let pressed; // Older phones do not tell a form which button sent it.
addEventListener("click", (event) => {
  pressed = event.target.closest("button");
  const link = event.target.closest("a");
  if (!link) return;
  event.preventDefault();
  if (ready) go(link.href, undefined, true);
});
addEventListener("submit", (event) => {
  event.preventDefault();
  const body = new URLSearchParams(new FormData(event.target));
  if (pressed && pressed.name) body.set(pressed.name, pressed.value);
  if (ready) go(event.target.getAttribute("action"), body, true);
});
addEventListener("popstate", () => go(location.pathname, undefined, false));
addEventListener("DOMContentLoaded", showed);
setTimeout(lookAgain, LOOK_AGAIN_MS);
