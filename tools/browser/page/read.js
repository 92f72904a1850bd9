// The guide and the manual, in reading order.
/* global api, element, groupBy, link, renderProse, route, showPaper, withSide */
/* exported showDocument */

const partOf = (path) => /^docs\/([^/]+)\//.exec(path)?.[1] ?? "manual";

async function showDocument({ catalogue, path, sample }) {
  const article = renderProse(await api.text(path), catalogue, path);
  if (sample) return showPaper(article, sample, path);

  const pages = catalogue.documents.filter((page) => (partOf(page.path) === "guide") === (partOf(path) === "guide"));
  const linkTo = (page) =>
    link(route("read", page.path), page.title.replace(/`/g, "") || page.path, page.path === path);
  const contents = [...groupBy(pages, (page) => partOf(page.path))]
    .map(([part, its]) => [element("b", {}, part), ...its.map(linkTo)]);

  const here = pages.findIndex((page) => page.path === path);
  const turn = (word, page) => element("span", {}, here >= 0 && page && [word, linkTo(page)]);
  article.append(element("nav", { className: "turns muted", "aria-label": "Pages" },
    turn("Previous: ", pages[here - 1]), turn("Next: ", pages[here + 1])));
  return [withSide("Contents", contents, article)];
}
