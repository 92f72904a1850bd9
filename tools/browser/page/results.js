// What a run leaves: its steps as a chart, its pictures and frames, its trace and its files.
/* global api, element, timeline */
/* exported showResults */

const STEP_LINE = /^(\S.*?) +([\d.e+-]+ (?:us|ms|s))(?: +[\d.]+%)?(?: +([\d.e+]+ [^%]*?\/s))?(?: +([\d.]+)% of (.*))?$/;
const SECONDS = { us: 1e-6, ms: 1e-3, s: 1 };
const FRAMES_A_SECOND = 20;

function section(title, ...content) {
  return element("section", { className: "panel" }, element("h2", {}, title), ...content);
}

/** The rows of the report's tables of times. */
function readSteps(output) {
  const steps = [];
  let inTable = false;
  for (const line of output.split("\n")) {
    const match = inTable && STEP_LINE.exec(line);
    inTable = /^step +time +spread/.test(line) || (inTable && line !== "");
    if (!match) continue;
    const [, name, time, rate, share, peak] = match;
    steps.push({ name, time, rate, share, peak, seconds: parseFloat(time) * SECONDS[time.split(" ")[1]] });
  }
  return steps;
}

function stepChart(steps) {
  const hasPeak = steps.some((step) => step.share);
  const longest = Math.max(...steps.map((step) => step.seconds));
  const rows = steps.map((step) => {
    const bar = element("div", { hidden: hasPeak && !step.share });
    bar.style.width = `${Math.min(100, hasPeak ? Number(step.share || 0) : 100 * step.seconds / longest)}%`;
    const figures = [step.time, step.rate, step.share && `${step.share}%`].filter((figure) => figure).join(" · ");
    return [element("span", {}, step.name), element("div", { className: "track", title: step.peak || "" }, bar),
      element("span", { className: "muted" }, figures)];
  });
  const peaks = new Set(steps.filter((step) => step.peak).map((step) => step.peak.split(",")[0]));
  const title = hasPeak ? `Steps, against the device's peak of ${[...peaks].join(" or ")}` : "Steps, by time";
  return section(title, element("div", { className: "bars" }, rows));
}

/** One picture, or numbered frames that play. */
function figure(job, paths) {
  const image = element("img", { src: api.result(job, paths[0]), alt: paths[0] });
  const caption = element("figcaption", { className: "buttons caption muted" }, paths.length === 1 && paths[0]);
  if (paths.length === 1) return element("figure", {}, image, caption);

  let playing = !matchMedia("(prefers-reduced-motion)").matches;
  const slider = element("input", { type: "range", max: paths.length - 1, value: 0, "aria-label": "Frame" });
  const button = element("button", { onclick: () => play(!playing) });
  function show() {
    image.alt = paths[slider.value];
    image.src = api.result(job, image.alt);
  }
  function play(state) {
    playing = state;
    button.textContent = playing ? "Pause" : "Play";
  }
  slider.oninput = () => {
    play(false);
    show();
  };
  const timer = setInterval(() => {
    if (!image.isConnected) clearInterval(timer);
    if (!playing || !image.complete) return;
    slider.value = (Number(slider.value) + 1) % paths.length;
    show();
  }, 1000 / FRAMES_A_SECOND);
  play(playing);
  caption.append(button, slider, `${paths.length} frames`);
  return element("figure", {}, image, caption);
}

/** Pictures whose names differ only in a number are the frames of one scene. */
function scenes(paths) {
  const byName = new Map();
  for (const path of paths.sort(new Intl.Collator("en", { numeric: true }).compare)) {
    const name = path.replace(/\d+(?=\.\w+$)/, "#");
    byName.set(name, [...(byName.get(name) || []), path]);
  }
  return [...byName.values()];
}

async function showResults(run, uploads) {
  const paths = (await api.results(run.job)).filter((path) => !uploads.includes(path));
  const pictures = scenes(paths.filter((path) => /\.(png|svg|jpe?g|gif)$/i.test(path)));
  const frames = pictures.filter((scene) => scene.length > 1).flat();
  const downloads = paths.filter((path) => !frames.includes(path))
    .map((path) => element("a", { href: api.result(run.job, path), download: path }, path));
  const steps = readSteps(run.output);
  const trace = paths.includes("trace.json") && await api.resultJson(run.job, "trace.json").then(timeline)
    .catch((failure) => element("p", { className: "muted" }, `The trace cannot be shown. ${failure.message}`));

  return [
    steps.length > 0 && stepChart(steps),
    pictures.length > 0 && section("Pictures", pictures.map((scene) => figure(run.job, scene))),
    trace && section("Timeline", trace),
    downloads.length > 0 && section("Files", element("div", { className: "buttons" }, downloads)),
  ].filter((part) => part);
}
