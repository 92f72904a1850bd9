// The list of samples, and what a search finds in it, in the documents and in the library.
/* global SearchIndex, api, element, groupBy, highlighted, link, route, sampleLinks, sectionsOf, summaryOf */
/* exported showList */

const LEVELS = ["Your projects", "First steps", "The machine", "Patterns", "Numerics", "Pictures", "Simulation",
  "Applications"];
const MOST_FOUND = 8;

function card(sample) {
  const links = sampleLinks(sample);
  const href = links.length > 0 ? links[links.length - 1].hash : "#/";
  const cover = sample.picture
    ? element("img", { src: api.picture(`src/${sample.name}/picture.png`), alt: "", loading: "lazy" })
    : element("pre", {}, highlighted(sample.excerpt, "cl"));
  return element("article", { className: "card panel" },
    element("a", { className: "cover", href, tabIndex: -1, "aria-hidden": "true" }, cover),
    element("h3", {}, element("a", { href, tabIndex: -1 }, sample.name)),
    summaryOf(sample),
    element("nav", { "aria-label": sample.name }, links));
}

function shelf(title, className, items) {
  return element("section", { className: "level" }, element("h2", {}, title), element("div", { className }, items));
}

function byLevel(samples) {
  return [...groupBy(samples, (sample) => sample.level)].map(([level, its]) =>
    shelf([level > 0 && element("span", {}, String(level)), LEVELS[level]], "cards", its.map(card)));
}

/** A line for each paragraph, item or row. */
function textOf(section) {
  const lines = section.parts.flatMap((part) =>
    (part.matches("table, ul, ol") ? [...part.querySelectorAll("tbody tr, li")] : [part]));
  const cells = (line) => [...(line.cells || [line])].map((cell) => cell.textContent.replace(/\s+/g, " ").trim());
  return lines.map((line) => cells(line).join(" · ")).join("\n");
}

async function searchIndex(catalogue) {
  const sections = sectionsOf(await api.documents(""));
  const samples = catalogue.samples.map((sample) => {
    const readme = sections.filter(({ path }) => path === `src/${sample.name}/README.md`);
    return { kind: "Samples", sample, fields: [[sample.name, 6], [sample.summary, 5], [LEVELS[sample.level], 2],
      [readme.map((section) => `${section.heading} ${textOf(section)}`).join(" "), 1]] };
  });
  // The index of samples would only repeat them.
  const pages = sections.filter(({ path }) => !/^src\/|^docs\/samples\.md$/.test(path)).map((section) => {
    const { path, title, heading, place } = section, text = textOf(section), weight = /guide\//.test(path) ? 1.5 : 1;
    return { kind: "Guide and manual", path, text, href: route("read", path, place),
      title: place ? `${title}: ${heading}` : title, fields: [[heading, 4 * weight], [title, 0.4], [text, weight]] };
  });
  const files = catalogue.files.filter((path) => path.startsWith("shared/")).map((path) =>
    ({ kind: "Library", text: "", href: route("source", path), title: path, fields: [[path.split("/").pop(), 3]] }));
  return new SearchIndex([...samples, ...pages, ...files]);
}

function found(index, query) {
  const line = ({ href, title, text }) => element("div", {}, link(href, title),
    element("p", { className: "muted" }, index.excerpt(text, query)));
  const shelves = [...groupBy(index.find(query).map((hit) => hit.entry), (entry) => entry.kind)].map(([kind, all]) => {
    const entries = all.slice(0, MOST_FOUND);
    return kind === "Samples" ? shelf(kind, "cards", entries.map(({ sample }) => card(sample)))
      : shelf(kind, "found", entries.map(line));
  });
  return shelves.length > 0 ? shelves : [element("p", { className: "muted", role: "status" }, "Nothing matches that.")];
}

async function showList({ catalogue }) {
  const value = new URLSearchParams(location.hash.split("?")[1]).get("search") || "";
  const input = element("input", { type: "search", value, placeholder: "Search (press /)", "aria-label": "Search" });
  const shelves = element("div");
  let index;

  async function update() {
    const ready = input.value.trim() && await (index = index || searchIndex(catalogue));
    shelves.replaceChildren(...(ready && input.value.trim() ? found(ready, input.value) : byLevel(catalogue.samples)));
  }
  input.oninput = () => {
    history.replaceState(history.state, "", `#/?${new URLSearchParams({ search: input.value })}`);
    update().catch((failure) => {
      index = null;
      shelves.replaceChildren(element("p", { className: "problem" }, failure.message));
    });
  };
  await update();

  const count = `${catalogue.samples.length} programs to read, run and copy, simplest first.`;
  return [element("div", { className: "intro" },
    element("div", {}, element("h1", {}, "OpenCL, by example"), element("p", { className: "muted" }, count)), input),
  shelves];
}
