// Which file of the SDK a name means, so that any mention of one can be a link.
/* global link, route */
/* exported fileRoute, isPicture, linkFiles, resolve */

const FILE_NAME = /(?<![\w./+-])([\w./+-]{1,200}\.(?:[ch]pp|clh?|cu|c|h|mk|sh|awk|py))(?![\w/])(?::(\d+))?/g;

const isPicture = (path) => /\.(png|svg|jpe?g|gif)$/i.test(path);

/** The path in the SDK and the fragment that an address relative to a file means, or null for any other address. */
function resolve(address, from) {
  try {
    const url = new URL(address, "http://sdk.invalid/" + from.split("/").map(encodeURIComponent).join("/"));
    if (url.origin !== "http://sdk.invalid") return null;
    return { path: decodeURIComponent(url.pathname.slice(1)), place: decodeURIComponent(url.hash.slice(1)) };
  } catch (malformed) {
    return null;
  }
}

/** The address that shows a file or a folder, or null if there is none. */
function fileRoute({ files }, path, place) {
  const folder = path.replace(/\/?$/, "/");
  const file = [path, folder + "README.md"].find((candidate) => files.includes(candidate));
  if (file) return route(file.endsWith(".md") ? "read" : "source", file, place);
  return files.some((candidate) => candidate.startsWith(folder)) ? route("source", folder.slice(0, -1)) : null;
}

/** Looks where a compiler would: beside `from`, at the top, and then in its project, the library, or another. */
function findFile({ files }, name, from) {
  const exact = [resolve(name, from)?.path, name].find((path) => files.includes(path));
  const project = from.split("/").slice(0, 2).join("/") + "/", ending = "/" + name.replace(/^(\.*\/)+/, "");
  const onlyIn = (folder) => {
    const found = files.filter((path) => path.startsWith(folder) && path.endsWith(ending));
    return found.length === 1 ? found[0] : null;
  };
  return exact || onlyIn(project) || onlyIn("shared/") || onlyIn("src/");
}

/** Makes a link of each "name.cl" or "name.cl:12" in the text below `parent`. */
function linkFiles(parent, catalogue, from) {
  const walker = document.createTreeWalker(parent, NodeFilter.SHOW_TEXT), nodes = [], paths = new Map();
  while (walker.nextNode()) nodes.push(walker.currentNode);
  for (const node of nodes.filter((text) => !text.parentElement.closest("a"))) {
    const parts = document.createDocumentFragment();
    let done = 0;
    for (const { 0: mention, 1: name, 2: line, index } of node.data.matchAll(FILE_NAME)) {
      if (!paths.has(name)) paths.set(name, findFile(catalogue, name, from));
      if (!paths.get(name)) continue;
      parts.append(node.data.slice(done, index), link(route("source", paths.get(name), line && `L${line}`), mention));
      done = index + mention.length;
    }
    parts.append(node.data.slice(done));
    if (done > 0) node.replaceWith(parts);
  }
  return parent;
}
