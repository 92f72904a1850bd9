// White papers, the guide and the manual.
/* global api, element, highlighted, link, route, sampleHeading */
/* exported showDocument */

/** The path in the SDK and the fragment that a document's relative address means, or null for any other address. */
function resolve(address, from) {
  try {
    const url = new URL(address, "http://sdk.invalid/" + from.split("/").map(encodeURIComponent).join("/"));
    if (url.origin !== "http://sdk.invalid") return null;
    return { path: decodeURIComponent(url.pathname.slice(1)), place: decodeURIComponent(url.hash.slice(1)) };
  } catch (malformed) {
    return null;
  }
}

function adaptLink(anchor, from) {
  const address = anchor.getAttribute("href"), target = resolve(address, from);
  if (!target) {
    if (/^https?:\/\//.test(address)) anchor.rel = "noreferrer";
    else anchor.replaceWith(...anchor.childNodes);
    return;
  }
  const isFolder = !/\.\w+$|Makefile$|LICENSE$/.test(target.path);
  const path = isFolder ? target.path.replace(/\/?$/, "/README.md") : target.path;
  anchor.href = route(path.endsWith(".md") ? "read" : "source", path, target.place);
}

// The server has made any HTML in the Markdown into text. In a template nothing loads, so links and
// pictures can be confined to the SDK before they are shown.
function render(html, path) {
  const template = element("template", { innerHTML: html });
  const all = (selector) => template.content.querySelectorAll(selector);
  for (const anchor of all("a")) adaptLink(anchor, path);
  for (const image of all("img")) {
    const target = resolve(image.getAttribute("src"), path);
    if (target) image.src = api.picture(target.path);
    else image.replaceWith(image.alt);
  }
  for (const code of all("pre > code[class]")) {
    code.replaceWith(highlighted(code.textContent, code.className.replace("language-", "")));
  }
  for (const heading of all("h1, h2, h3, h4")) {
    heading.id = heading.textContent.toLowerCase().replace(/[^\p{L}\p{N} _-]/gu, "").replace(/ /g, "-");
  }
  return element("article", { className: "prose" }, template.content);
}

function contents(documents, current) {
  const pages = [{ path: "README.md", title: "Overview" }, ...documents];
  const folderOf = (page) => (page.path.split("/").length > 2 ? page.path.split("/")[1] : "manual");
  const folders = [...new Set(pages.map(folderOf))];
  const indexFirst = (a, b) => b.path.endsWith("README.md") - a.path.endsWith("README.md");
  return folders.map((folder) => [element("b", {}, folder),
    ...pages.filter((page) => folderOf(page) === folder).sort(indexFirst)
      .map((page) => link(route("read", page.path), page.title.replace(/`/g, "") || page.path,
        page.path === current))]);
}

async function showDocument({ catalogue, path, sample }) {
  const article = render(await api.text(path), path);
  const beside = (links) =>
    element("div", { className: "split" },
      element("nav", { className: "side", "aria-label": "Contents" }, links), article);
  if (!sample) return [beside(contents(catalogue.documents, path))];

  // The sample's heading already shows the title, the summary and the level.
  const opening = [...article.children].slice(0, 3);
  if (opening.length === 3 && /^Level: \d(\s+White paper: yes)?$/.test(opening[2].textContent)) {
    for (const part of opening) part.remove();
  }
  const sections = [...article.querySelectorAll("h2")].map((h2) => link(route("read", path, h2.id), h2.textContent));
  return [sampleHeading(sample, "read"), sections.length > 2 ? beside(sections) : article];
}
