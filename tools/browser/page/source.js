// A source file, highlighted, with a link for each line.
/* global api, element, highlighted, link, route, sampleHeading */
/* exported showSource */

async function showSource({ path, sample }) {
  const text = (await api.text(path)).replace(/\n$/, "");
  const kind = /(Makefile|\.mk)$/.test(path) ? "makefile" : path.split(".").pop();
  const numbers = text.split("\n").map((_, i) =>
    element("a", { id: `L${i + 1}`, href: route("source", path, `L${i + 1}`), tabIndex: -1 }, String(i + 1)));
  const listing = element("div", { className: "listing panel" },
    element("pre", { className: "numbers" }, numbers),
    element("pre", { className: "code", tabIndex: 0 }, highlighted(text, kind)));
  if (!sample) return [element("h1", {}, path.split("/").pop()), element("p", { className: "muted" }, path), listing];

  const inFolder = (file) => file.slice(`src/${sample.name}/`.length);
  const files = sample.files.map((file) => link(route("source", file), inFolder(file), file === path));
  return [sampleHeading(sample, "source"),
    element("div", { className: "split" },
      element("nav", { className: "side", "aria-label": "Files" }, files), listing)];
}
