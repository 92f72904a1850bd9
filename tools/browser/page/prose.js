// Markdown that the server has made into HTML, in which any HTML of its own is text.
/* global api, element, fileRoute, highlighted, linkFiles, resolve */
/* exported renderProse, sectionsOf */

// In a template nothing loads, so links and pictures can be confined to the SDK before they are shown.
function parse(html) {
  const { content } = element("template", { innerHTML: html });
  for (const heading of content.querySelectorAll("h1, h2, h3, h4")) {
    heading.id = heading.textContent.toLowerCase().replace(/[^\p{L}\p{N} _-]/gu, "").replace(/ /g, "-");
  }
  return content;
}

/** A link that leads nowhere is left as its text. */
function adaptLink(anchor, catalogue, from) {
  const address = anchor.getAttribute("href"), target = resolve(address, from);
  const href = target ? fileRoute(catalogue, target.path, target.place) : /^https?:\/\//.test(address) && address;
  if (href) Object.assign(anchor, { href, rel: "noreferrer" });
  else anchor.replaceWith(...anchor.childNodes);
}

function renderProse(html, catalogue, path) {
  const content = parse(html), all = (selector) => content.querySelectorAll(selector);
  for (const anchor of all("a")) adaptLink(anchor, catalogue, path);
  for (const image of all("img")) {
    const target = resolve(image.getAttribute("src"), path);
    if (catalogue.files.includes(target?.path)) image.src = api.picture(target.path);
    else image.replaceWith(image.alt);
  }
  for (const code of all("pre > code[class]")) {
    code.replaceWith(highlighted(code.textContent, code.className.replace("language-", "")));
  }
  for (const code of all("code")) linkFiles(code, catalogue, path);
  return element("article", { className: "prose" }, content);
}

/** [{path, title, heading, place, parts}] for each heading of each of {path: HTML}. The parts are for reading only. */
function sectionsOf(documents) {
  return Object.entries(documents).flatMap(([path, html]) => {
    const content = parse(html), title = content.querySelector("h1")?.textContent ?? path;
    const sections = [{ path, title, heading: title, place: "", parts: [] }];
    for (const part of content.children) {
      if (part.matches("h2, h3")) sections.push({ path, title, heading: part.textContent, place: part.id, parts: [] });
      else if (!part.matches("h1")) sections[sections.length - 1].parts.push(part);
    }
    return sections;
  });
}
