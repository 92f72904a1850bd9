// What every view builds with. Strings always become text, never HTML.
/* exported element, field, groupBy, highlighted, link, remember, remembered, route, shareBars, withSide */

/** element("a", {href}, "text", child, [more]); a false or null child is left out. */
function element(tag, properties = {}, ...children) {
  const made = document.createElement(tag);
  for (const [name, value] of Object.entries(properties)) {
    if (name.includes("-") || name === "role") made.setAttribute(name, value);
    else made[name] = value;
  }
  made.append(...children.flat(2).filter((child) => child));
  return made;
}

/** The address of a view: route("source", "src/template/main.cpp", "L12"). */
function route(view, path, place = "") {
  return `#/${view}/${path.split("/").map(encodeURIComponent).join("/")}${place && "?" + encodeURIComponent(place)}`;
}

function link(href, text, isCurrent = false) {
  return element("a", isCurrent ? { href, "aria-current": "page" } : { href }, text);
}

function field(name, control, help) {
  const parts = control.type === "checkbox" ? [element("span", {}, control, " ", name)] : [name, control];
  return element("label", { className: "field" }, parts, help && element("small", {}, help));
}

function withSide(label, links, content) {
  return element("div", { className: "split" },
    element("nav", { className: "side", "aria-label": label }, links), content);
}

/** A bar for each {name, share, figures, title, colour}. A share of 1 fills it. */
function shareBars(rows) {
  return element("div", { className: "bars" }, rows.map(({ name, share, figures, title = "", colour = "" }) => {
    const bar = element("div", { hidden: !share });
    Object.assign(bar.style, { width: `${100 * Math.min(1, share)}%`, background: colour });
    return [element("span", {}, name), element("div", { className: "track", title }, bar),
      element("span", { className: "muted" }, figures)];
  }));
}

/** Map(key -> items), in the order that the keys first come. */
function groupBy(items, keyOf) {
  const groups = new Map();
  for (const item of items) {
    const key = keyOf(item);
    (groups.get(key) || groups.set(key, []).get(key)).push(item);
  }
  return groups;
}

/** Values that last as long as the tab. One that was never set is null. */
const remember = (key, value) => sessionStorage.setItem(key, JSON.stringify(value));
const remembered = (key) => JSON.parse(sessionStorage.getItem(key));

const LANGUAGES = { c: "cpp", h: "cpp", hpp: "cpp", cl: "cpp", clh: "cpp", cu: "cpp", opencl: "cpp", cuda: "cpp" };
const OPENCL_WORDS = /\b(?:__)?(?:kernel|global|local|constant|barrier|uint|ulong|uchar|ushort|half|(?:u?int|float|double|uchar)(?:2|3|4|8|16))\b/g; // eslint-disable-line max-len

/** A <code> element. `kind` is a file's ending, or the language of a code block. */
function highlighted(text, kind) {
  const code = element("code", {}, text);
  const language = LANGUAGES[kind] || kind;
  if (!window.hljs || !window.hljs.getLanguage(language)) return code;
  code.innerHTML = window.hljs.highlight(language, text, true).value; // which it has escaped
  if (["cl", "clh", "opencl"].includes(kind)) markOpenClWords(code);
  return code;
}

// highlight.js knows C++, but not the words that OpenCL C adds.
function markOpenClWords(parent) {
  for (const node of [...parent.childNodes]) {
    if (node.nodeType !== Node.TEXT_NODE) {
      if (!/comment|string/.test(node.className)) markOpenClWords(node);
      continue;
    }
    const words = (node.data.match(OPENCL_WORDS) || [])
      .map((word) => element("span", { className: "hljs-keyword" }, word));
    node.replaceWith(...node.data.split(OPENCL_WORDS).flatMap((between, i) => [between, words[i] || ""]));
  }
}
