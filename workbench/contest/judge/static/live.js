// Keeps the parts marked data-live up to date, and outlasts a restart of the server. A part that
// has not changed is left alone, so that what the instructor has selected stays selected.
async function refresh() {
  const lost = document.getElementById("lost");
  try {
    const response = await fetch(location.pathname);
    const page = new DOMParser().parseFromString(await response.text(), "text/html");
    const fresh = page.querySelectorAll("[data-live]");
    document.querySelectorAll("[data-live]").forEach((part, at) => {
      if (fresh[at] && part.innerHTML !== fresh[at].innerHTML) part.innerHTML = fresh[at].innerHTML;
    });
    lost.textContent = "This page is out of date. Open the link that cgw printed again.";
    lost.hidden = response.ok;
  } catch {
    lost.textContent = "The server does not answer. Every vote so far is saved.";
    lost.hidden = false;
  }
  setTimeout(refresh, 2000);
}
setTimeout(refresh, 2000);
