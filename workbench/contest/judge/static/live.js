// Keeps the part of the page called "live" up to date, and outlasts a restart of the server.
async function refresh() {
  try {
    const response = await fetch(location.pathname);
    const page = new DOMParser().parseFromString(await response.text(), "text/html");
    document.getElementById("live").replaceChildren(...page.getElementById("live").childNodes);
    document.getElementById("lost").hidden = true;
  } catch {
    document.getElementById("lost").hidden = false;
  }
  setTimeout(refresh, 2000);
}
setTimeout(refresh, 2000);
