// Polls this page, and swaps in the new content when it has changed.
const live = document.querySelector("[data-live]");
const offline = document.querySelector("#offline");
let shown = live.innerHTML;

async function refresh() {
  const answer = await fetch(location.href, { headers: { Accept: "text/html" } });
  if (answer.status >= 500) throw new Error(answer.statusText);
  const page = new DOMParser().parseFromString(await answer.text(), "text/html");
  const fresh = page.querySelector("[data-live]");
  // The URL now serves another page: the report, or the login form.
  if (!fresh) return location.reload();
  if (fresh.innerHTML !== shown) {
    shown = fresh.innerHTML;
    live.replaceChildren(...fresh.childNodes);
  }
}

async function poll() {
  if (!document.hidden) offline.hidden = await refresh().then(() => true, () => false);
  setTimeout(poll, 2000);
}
setTimeout(poll, 2000);
