// A source file, highlighted, with a link for each line and each file that it names; or a folder of them.
/* global api, element, groupBy, highlighted, isPicture, link, linkFiles, route, sampleHeading, withSide */
/* exported showSource */

const folderOf = (path) => path.slice(0, path.lastIndexOf("/") + 1);

function fileLinks(paths, folder, current) {
  return paths.map((path) => link(route("source", path), path.slice(folder.length), path === current));
}

function folderHeading(path) {
  const parts = path.split("/");
  const above = parts.slice(0, -1).map((name, i) =>
    [link(route("source", parts.slice(0, i + 1).join("/")), name), "/"]);
  return element("h1", { className: "path" }, above, parts[parts.length - 1]);
}

function showFolder(path, files) {
  const sections = [...groupBy(files, folderOf)].sort(([a], [b]) => (a < b ? -1 : 1)).map(([folder, paths]) =>
    element("section", { className: "panel" }, element("h2", {}, folder), fileLinks(paths, folder)));
  return [folderHeading(path), element("div", { className: "folders" }, sections)];
}

async function listing(catalogue, path) {
  if (isPicture(path)) return element("img", { src: api.picture(path), alt: path });
  const text = (await api.text(path)).replace(/\n$/, "");
  const kind = /(Makefile|\.mk)$/.test(path) ? "makefile" : path.split(".").pop();
  const numbers = text.split("\n").map((_, i) =>
    element("a", { id: `L${i + 1}`, href: route("source", path, `L${i + 1}`), tabIndex: -1 }, String(i + 1)));
  return element("div", { className: "listing panel" },
    element("pre", { className: "numbers" }, numbers),
    element("pre", { className: "code", tabIndex: 0 }, linkFiles(highlighted(text, kind), catalogue, path)));
}

async function showSource({ catalogue, path, sample }) {
  const sources = catalogue.files.filter((file) => !file.endsWith(".md") && !isPicture(file));
  const inside = sources.filter((file) => file.startsWith(path + "/"));
  if (inside.length > 0) return showFolder(path, inside);

  const folder = sample ? `src/${sample.name}/` : folderOf(path);
  const neighbours = sample ? sample.files : sources.filter((file) => folderOf(file) === folder);
  return [sample ? sampleHeading(sample, "source") : folderHeading(path),
    withSide("Files", fileLinks(neighbours, folder, path), await listing(catalogue, path))];
}
