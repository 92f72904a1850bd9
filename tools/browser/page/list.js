// The list of samples, and the heading that a sample's own pages share.
/* global api, element, highlighted, link, route, newProjectDialog */
/* exported showList, sampleHeading */

const LEVELS = ["Your projects", "First steps", "The machine", "Patterns", "Numerics", "Pictures", "Simulation",
  "Applications"];

function sampleLinks(sample, current) {
  const folder = "src/" + sample.name;
  return [
    api.canRun && link(route("run", folder), "Run", current === "run"),
    sample.files.length > 0 && link(route("source", sample.files[0]), "Source", current === "source"),
    sample.readme &&
      link(route("read", folder + "/README.md"), sample.paper ? "White paper" : "About", current === "read"),
  ].filter((entry) => entry);
}

/** A summary is one line of Markdown, in which only `code` is likely. */
function summaryOf(sample) {
  const parts = sample.summary.split("`").map((part, i) => (i % 2 ? element("code", {}, part) : part));
  return element("p", { className: "muted" }, parts);
}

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

function showList({ catalogue }) {
  const cards = new Map(catalogue.samples.map((sample) => [sample, card(sample)]));
  const sections = LEVELS.map((name, level) => element("section", { className: "level" },
    element("h2", {}, level > 0 && element("span", {}, String(level)), name),
    element("div", { className: "cards" },
      catalogue.samples.filter((s) => s.level === level).map((s) => cards.get(s)))));
  const nothing = element("p", { className: "muted", role: "status" }, "No sample matches that.");

  function filter(query) {
    const words = query.toLowerCase().split(/\s+/);
    for (const [sample, shown] of cards) {
      const text = `${sample.name} ${sample.summary} ${LEVELS[sample.level]}`.toLowerCase();
      shown.hidden = !words.every((word) => text.includes(word));
    }
    for (const section of sections) section.hidden = !section.querySelector(".card:not([hidden])");
    nothing.hidden = sections.some((section) => !section.hidden);
  }
  filter("");

  return [
    element("div", { className: "intro" },
      element("div", {}, element("h1", {}, "OpenCL, by example"),
        element("p", { className: "muted" }, `${cards.size} programs to read, run and copy, simplest first.`)),
      element("input", { type: "search", placeholder: "Search (press /)", "aria-label": "Search the samples",
        oninput: (event) => filter(event.target.value) })),
    ...sections, nothing];
}

function sampleHeading(sample, current) {
  const copy = element("button", { className: "quiet", onclick: () => newProjectDialog(sample) },
    "New project from this");
  return element("div", { className: "heading" },
    element("h1", {}, sample.name), summaryOf(sample),
    element("nav", { className: "tabs", "aria-label": sample.name }, sampleLinks(sample, current), api.canRun && copy));
}
