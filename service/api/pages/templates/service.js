// Every page works without this. It keeps a part of some up to date, and helps with files.
const live = document.querySelector("[data-live]");
let shown = live?.innerHTML;

async function refresh() {
  const answer = await fetch(location.href, { headers: { Accept: "text/html" } });
  if (answer.status >= 500) throw new Error(answer.statusText);
  const page = new DOMParser().parseFromString(await answer.text(), "text/html");
  const fresh = page.querySelector("[data-live]");
  // The job has ended or is gone, or the login has, so the whole page changes.
  if (fresh?.dataset.live !== live.dataset.live) return location.reload();
  if (fresh.innerHTML === shown) return;
  const focused = live.contains(document.activeElement) && document.activeElement.href;
  shown = fresh.innerHTML;
  live.replaceChildren(...fresh.childNodes);
  [...live.querySelectorAll("a")].find((link) => link.href === focused)?.focus({ preventScroll: true });
}

async function poll() {
  if (!document.hidden) {
    document.querySelector("#offline").hidden = await refresh().then(() => true, () => false);
  }
  setTimeout(poll, 2000);
}
if (live) setTimeout(poll, 2000);

for (const input of document.querySelectorAll("input[type=file]")) {
  const checkSize = () => {
    const limit = Number(input.dataset.mostBytes);
    const message = `The server takes files of up to ${limit.toLocaleString("en")} bytes.`;
    input.setCustomValidity(input.files[0]?.size > limit ? message : "");
  };
  input.addEventListener("change", checkSize);
  input.form.addEventListener("dragover", (event) => event.preventDefault());
  input.form.addEventListener("drop", (event) => {
    event.preventDefault();
    input.files = event.dataTransfer.files;
    checkSize();
    input.form.requestSubmit();
  });
}
