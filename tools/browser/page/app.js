// Chooses the view for the address, which is #/VIEW/PATH?PLACE, and keeps the reader's place in each.
/* global api, element, remembered, remember, watchRuns */
/* global showDevices, showDocument, showList, showRun, showSource */

const VIEWS = new Map([["", showList], ["read", showDocument], ["source", showSource],
  ...(api.canRun ? [["run", showRun], ["live", showRun], ["devices", showDevices]] : [])]);
const SECTIONS = { guide: /^#\/read\/docs\/guide\//, manual: /^#\/read\/(?!src\/)/, library: /^#\/source\/(?!src\/)/,
  devices: /^#\/devices/, samples: /^/ };
const main = document.querySelector("main");
let shown = { page: null, leave: new AbortController() };
let entry = null;  // names the entry of the history that is on the screen

async function build(page, leaving) {
  const [, view = "", ...parts] = page.split("/").map(decodeURIComponent);
  if (!VIEWS.has(view)) throw new Error("There is no such page.");
  const catalogue = await api.catalogue();
  const sample = parts[0] === "src" && catalogue.samples.find((candidate) => candidate.name === parts[1]);
  return VIEWS.get(view)({ catalogue, view, path: parts.join("/"), sample, leaving });
}

function markSection(page) {
  const current = Object.keys(SECTIONS).find((name) => SECTIONS[name].test(page));
  for (const link of document.querySelectorAll(".top nav a")) {
    link.setAttribute("aria-current", link.id === `${current}-link`);
  }
}

async function replacePage(page) {
  shown.leave.abort();
  shown = { page, leave: new AbortController() };
  const leaving = shown.leave.signal;
  const content = await build(page, leaving)
    .catch((failure) => [element("p", { className: "problem" }, failure.message)]);
  // A picture that came later would move the text below it.
  const pictures = content.flatMap((part) => [...part.querySelectorAll("img:not([loading])")]);
  await Promise.allSettled(pictures.map((picture) => picture.decode()));
  if (leaving.aborted) return;

  main.replaceChildren(...content);
  document.title = [main.querySelector("h1")?.textContent, "clkit"].filter((part) => part).join(" · ");
  markSection(page);
  main.querySelector(".side [aria-current]")?.scrollIntoView({ block: "nearest", inline: "nearest" });
  (main.querySelector("[autofocus]") || main).focus();
  scrollTo(0, 0);
}

function keepPlace() {
  if (entry) remember(`scroll ${entry}`, scrollY);
  entry = null;
}

async function navigate() {
  keepPlace();
  if (!history.state) history.replaceState(String(Math.random()), "");
  const arriving = history.state, [page, place] = location.hash.split("?");
  const isNew = page !== shown.page || !page.slice("#/".length);  // the list's PLACE is its search
  if (isNew) await replacePage(page);
  if (history.state !== arriving) return;
  entry = arriving;

  for (const old of main.querySelectorAll(".marked")) old.classList.remove("marked");
  const target = place && [...main.querySelectorAll("[id]")].find((part) => encodeURIComponent(part.id) === place);
  const earlier = remembered(`scroll ${entry}`);
  if (target) target.classList.add("marked");
  if (earlier !== null) scrollTo(0, earlier);
  else if (target) target.scrollIntoView({ block: target.tagName !== "A" ? "start" : isNew ? "center" : "nearest" });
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
addEventListener("pagehide", () => {
  keepPlace();
  shown.leave.abort();
});
addEventListener("pageshow", () => {
  shown.page = null;
  navigate();
});
history.scrollRestoration = "manual";
applyTheme();
if (api.canRun) watchRuns(document.getElementById("running"));
