// What a run leaves: its steps as a chart, its pictures and frames, its trace and its files.
/* global api, element, groupBy, isPicture, shareBars, timeline */
/* exported showResults */

const STEP_LINE =
  /^(\S.*?) +([\d.e+-]+ (?:us|ms|s))(?: +[\d.]+%)?(?: +([\d.e+]+ [^%]*?\/s))?(?: +(>?[\d.]+)% of (.*))?$/;
const SECONDS = { us: 1e-6, ms: 1e-3, s: 1 };
const FRAMES_A_SECOND = 20, MOST_TRACE_BYTES = 64 << 20;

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
    const share = hasPeak ? Number(step.share?.replace(">", "") || 0) / 100 : step.seconds / longest;
    const figures = [step.time, step.rate, step.share && `${step.share}%`].filter((figure) => figure).join(" · ");
    return { name: step.name, share, figures, title: step.peak };
  });
  const peaks = new Set(steps.filter((step) => step.peak).map((step) => step.peak.split(",")[0]));
  const title = hasPeak ? `Steps, against the device's peak of ${[...peaks].join(" or ")}` : "Steps, by time";
  return section(title, shareBars(rows));
}

/** One picture, or numbered frames that play. */
function figure(job, paths) {
  const image = element("img", { src: api.result(job, paths[0]), alt: paths[0] });
  const caption = element("figcaption", { className: "buttons caption muted" }, paths.length === 1 && paths[0]);
  if (paths.length === 1) return element("figure", {}, image, caption);

  let playing = !matchMedia("(prefers-reduced-motion)").matches;
  const slider = element("input", { type: "range", max: paths.length - 1, value: 0, "aria-label": "Frame" });
  const button = element("button", { onclick: () => play(!playing) });
  const save = element("a", {}, "Save this frame");
  function show() {
    save.download = image.alt = paths[slider.value];
    save.href = image.src = api.result(job, image.alt);
  }
  function play(state) {
    playing = state;
    button.textContent = playing ? "Pause" : "Play";
  }
  slider.oninput = () => {
    play(false);
    show();
  };
  let wasShown = false;
  const timer = setInterval(() => {
    if (wasShown && !image.isConnected) clearInterval(timer);
    wasShown = image.isConnected;
    if (!playing || !image.complete) return;
    slider.value = (Number(slider.value) + 1) % paths.length;
    show();
  }, 1000 / FRAMES_A_SECOND);
  play(playing);
  show();
  caption.append(button, slider, `${paths.length} frames`, save);
  return element("figure", {}, image, caption);
}

/** Pictures whose names differ only in a number are the frames of one scene. */
function scenes(paths) {
  const inOrder = paths.sort(new Intl.Collator("en", { numeric: true }).compare);
  return [...groupBy(inOrder, (path) => path.replace(/\d+(?=\.\w+$)/, "#")).values()];
}

async function traceView(job) {
  const text = await api.resultText(job, "trace.json", MOST_TRACE_BYTES);
  return text === null ? "It is too long to draw here. Save trace.json, and open it in Perfetto." : timeline(text);
}

async function showResults({ job, output }, { sample, uploads = [] }) {
  const paths = (await api.results(job)).filter((path) => !uploads.includes(path));
  const pictures = scenes(paths.filter(isPicture));
  const frames = new Set(pictures.filter((scene) => scene.length > 1).flat());
  const downloads = paths.filter((path) => !frames.has(path))
    .map((path) => element("a", { href: api.result(job, path), download: path }, path));
  const everything = element("a", { href: api.archive(job), download: `${sample}-${job}.tar` }, "all, as one archive");
  const steps = readSteps(output);
  const trace = paths.includes("trace.json") && await traceView(job);

  return [
    steps.length > 0 && stepChart(steps),
    pictures.length > 0 && section("Pictures", pictures.map((scene) => figure(job, scene))),
    trace && section("Timeline", trace),
    paths.length > 0 && section("Save",
      element("div", { className: "files" }, downloads, paths.length > 1 && everything)),
  ].filter((part) => part);
}
