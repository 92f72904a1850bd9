// Chooses the view for the address, which is #/VIEW/PATH?PLACE.
/* global api, element, showDevices, showDocument, showList, showRun, showSource */

const VIEWS = new Map([["", showList], ["read", showDocument], ["source", showSource],
  ...(api.canRun ? [["run", showRun], ["devices", showDevices]] : [])]);
const main = document.querySelector("main");
let shown = { page: null, leave: new AbortController() };

async function build(page, leaving) {
  const [, view = "", ...parts] = page.split("/").map(decodeURIComponent);
  if (!VIEWS.has(view)) throw new Error("There is no such page.");
  const catalogue = await api.catalogue();
  const sample = parts[0] === "src" && catalogue.samples.find((candidate) => candidate.name === parts[1]);
  return VIEWS.get(view)({ catalogue, path: parts.join("/"), sample, leaving });
}

function markSection(page) {
  const [samples, guide, manual, devices] = document.querySelectorAll(".top nav a");
  const current = page.startsWith("#/read/docs/guide/") ? guide : page === "#/devices" ? devices
    : /^#\/read\/(?!src\/)/.test(page) ? manual : samples;
  for (const link of [samples, guide, manual, devices]) link.removeAttribute("aria-current");
  current.setAttribute("aria-current", "true");
}

async function navigate() {
  const [page, place] = location.hash.split("?");
  const isNew = page !== shown.page;
  if (isNew) {
    shown.leave.abort();
    shown = { page, leave: new AbortController() };
    const leaving = shown.leave.signal;
    const content = await build(page, leaving)
      .catch((failure) => [element("p", { className: "problem" }, failure.message)]);
    if (leaving.aborted) return;
    main.replaceChildren(...content);
    document.title = [(main.querySelector("h1") || {}).textContent, "clkit"].filter((part) => part).join(" · ");
    markSection(page);
    main.focus();
    scrollTo(0, 0);
  }

  for (const old of main.querySelectorAll(".marked")) old.classList.remove("marked");
  const target = place && document.getElementById(decodeURIComponent(place));
  if (!target) return;
  target.classList.add("marked");
  const isLine = target.tagName === "A";
  target.scrollIntoView({ block: !isLine ? "start" : isNew ? "center" : "nearest" });
}

function applyTheme() {
  const theme = localStorage.getItem("theme") ||
    (matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light");
  document.documentElement.className = theme;
}

document.getElementById("theme").onclick = () => {
  localStorage.setItem("theme", document.documentElement.className === "dark" ? "light" : "dark");
  applyTheme();
};
document.getElementById("devices-link").hidden = !api.canRun;
addEventListener("keydown", (event) => {
  const search = document.querySelector("input[type=search]");
  if (event.key !== "/" || !search || event.target === search) return;
  event.preventDefault();
  search.focus();
});
addEventListener("hashchange", navigate);
addEventListener("pagehide", () => shown.leave.abort());
applyTheme();
navigate();
