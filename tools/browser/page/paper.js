// A sample's README or white paper, tied to its kernels and to the guide.
/* global api, element, link, resolve, route, sampleHeading, sectionsOf, withSide */
/* exported showPaper */

const KERNEL = /^[ \t]*(?:__)?kernel\b[^;{]{0,200}?\bvoid\s+(\w+)/gm;

async function kernelsOf(sample) {
  const inFile = async (path) => {
    const text = await api.text(path).catch(() => "");
    return [...text.matchAll(KERNEL)].map(({ 1: name, index }) =>
      ({ name, href: route("source", path, `L${text.slice(0, index).split("\n").length}`) }));
  };
  return (await Promise.all(sample.files.filter((path) => path.endsWith(".cl")).map(inFile))).flat();
}

/** `tiled` means the kernel of that name, or else the only one such as multiply_tiled. */
function linkKernels(article, kernels) {
  for (const code of article.querySelectorAll(":not(pre, a) > code")) {
    const word = code.textContent.replace(/-/g, "_");
    const alike = kernels.filter(({ name }) => `_${name}_`.includes(`_${word}_`));
    const kernel = alike.length === 1 ? alike[0] : alike.find(({ name }) => name === word);
    if (kernel) code.replaceWith(link(kernel.href, code.cloneNode(true)));
  }
}

const everything = (section, selector) => section.parts.flatMap((part) => [...part.querySelectorAll(selector)]);

/** The guide defines a term by setting it in bold. Links its first use, and says whether there was one. */
function linkTerm(article, term, href) {
  const use = new RegExp(`\\b${term.replace(/s$/, "").replace(/ing$/, "(ing|ed)")}s?\\b`, "i");
  for (const paragraph of article.querySelectorAll("p, li")) {
    for (const text of [...paragraph.childNodes].filter((node) => node.nodeType === Node.TEXT_NODE)) {
      const found = use.exec(text.data);
      if (!found) continue;
      const anchor = Object.assign(link(href, found[0]), { className: "term", title: `The guide on "${term}"` });
      text.replaceWith(text.data.slice(0, found.index), anchor, text.data.slice(found.index + found[0].length));
      return true;
    }
  }
  return false;
}

/** Returns links to the parts of the guide that define the paper's terms, or that cite it. */
async function linkGuide(article, path) {
  const links = [];
  for (const section of sectionsOf(await api.documents("docs/guide/"))) {
    const href = route("read", section.path, section.place);
    const terms = everything(section, "p > strong").map((bold) => bold.textContent)
      .filter((term) => /^[a-z]+([ -][a-z]+)?$/i.test(term));
    const used = terms.filter((term) => linkTerm(article, term, href));
    const cites = everything(section, "a").some((a) => resolve(a.getAttribute("href"), section.path)?.path === path);
    if (!cites && used.length === 0) continue;
    links.push(link(href, section.place ? `${section.title}: ${section.heading}` : section.title));
  }
  return links;
}

async function showPaper(article, sample, path) {
  // The sample's heading already shows the title, the summary and the level.
  const opening = [...article.children].slice(0, 3);
  if (opening.length === 3 && /^Level: \d(\s+White paper: yes)?$/.test(opening[2].textContent)) {
    for (const part of opening) part.remove();
  }
  const [kernels, guide] = await Promise.all([kernelsOf(sample), linkGuide(article, path)]);
  linkKernels(article, kernels);

  const lists = {
    "On this page": [...article.querySelectorAll("h2")].map((h2) => link(route("read", path, h2.id), h2.textContent)),
    "Kernels": kernels.map(({ name, href }) => link(href, name)),
    "In the guide": guide };
  const side = Object.entries(lists).map(([title, links]) => links.length > 0 && [element("b", {}, title), ...links]);
  return [sampleHeading(sample, "read"), withSide("Contents", side, article)];
}
