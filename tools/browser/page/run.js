// The pages Run and Live: a form, and one of the project's runs, which the server keeps.
/* global LiveScreen, RunForm, api, element, fetchRuns, linkFiles, remember, remembered, runsNews */
/* global sampleHeading, showResults */
/* exported showRun */

const WRONG_LINE = /^Check .*: WRONG/;
const CAUSE_LINE = /^Check .*: WRONG|^SKIPPED: |\berror\b:|undefined reference|\*\*\* (?!\[)/;
const MOST_CAUSES = 5;

let deviceList;

/** The verdict's class, its words, and the lines of the output that explain it. */
function judge({ outcome, output }, isLive) {
  const kind = outcome.split(":")[0], lines = output.trimEnd().split("\n");
  if (isLive && ["passed", "stopped"].includes(outcome)) return ["", "Ended"];
  if (kind === "passed") return lines.includes("Nothing was checked.") ? ["", "Nothing was checked"] : [kind, outcome];
  if (kind === "stopped") return [kind, outcome];

  const named = lines.filter((line) => CAUSE_LINE.test(line)), more = named.length - MOST_CAUSES;
  const otherwise = kind === "crashed" ? "A debug build checks more, and may name the cause." : lines[lines.length - 1];
  const causes = named.length > 0 ? named.slice(0, MOST_CAUSES) : [otherwise];
  const isWrong = kind === "failed" && named.length > 0 && named.every((line) => WRONG_LINE.test(line));
  return [kind, isWrong ? "Wrong result" : outcome, more > 0 ? [...causes, `and ${more} more`] : causes];
}

function describeRun({ request, started, outcome }) {
  const options = Object.entries(request.options || {}).map(([name, value]) =>
    (value === true ? `--${name}` : `--${name}=${value}`));
  return [new Date(1000 * started).toLocaleTimeString(), outcome.split(":")[0] || "running", ...options].join("  ");
}

class RunPage {
  constructor({ catalogue, sample, view, leaving }) {
    Object.assign(this, { sample, kind: view, leaving, isLive: view === "live", runs: [], run: null });
    this.withLinks = (part) => linkFiles(part, catalogue, `src/${sample.name}/`);
    this.choiceKey = `choice ${view} ${sample.name}`;
    this.following = this.building = new AbortController();

    this.form = new RunForm(sample, view);
    this.start = element("button", { className: "primary" }, this.isLive ? "Start" : "Run");
    this.stop = element("button", { type: "button", onclick: () => this.halt() }, "Stop");
    this.history = element("select", { "aria-label": "Runs", onchange: () => this.choose(Number(this.history.value)) });
    this.verdict = element("div", { role: "status" });
    this.screen = element("div", { className: "stage" });
    this.output = element("pre", { className: "console panel", tabIndex: 0, "aria-label": "Output" });
    this.results = element("div", { className: "results" });

    runsNews.addEventListener("runs", ({ detail }) => this.listRuns(detail), { signal: leaving });
    addEventListener("focus", () => this.start.disabled || this.refreshForm(), { signal: leaving });
    leaving.addEventListener("abort", () => [this.following, this.building].forEach((work) => work.abort()));
    deviceList = deviceList || api.runJob({ kind: "devices" });
    deviceList.then(({ output }) => this.form.setDevices(output), () => (deviceList = null));
  }

  /** Resolves once there is something to show. */
  async open() {
    await fetchRuns();
    if (this.run) return;
    const earlier = this.runs.find((run) => run.job === remembered(this.choiceKey)) || this.runs[0];
    if (earlier) await this.choose(earlier.job);
    else this.prepare();
  }

  view() {
    const onsubmit = (event) => {
      event.preventDefault();
      this.launch();
    };
    return element("div", { className: "split run" },
      element("form", { className: "options panel", onsubmit },
        element("div", { className: "buttons" }, this.start, this.stop), this.form.view),
      element("div", { className: "results" }, this.screen, this.verdict, this.history, this.output, this.results));
  }

  /** The class "busy" is for work that Stop can end. */
  say(kind, text, causes = []) {
    this.verdict.className = "verdict panel " + kind;
    this.verdict.replaceChildren(element("b", {}, text),
      ...causes.map((cause) => this.withLinks(element("pre", {}, cause.slice(0, 1000)))));
    [this.start.disabled, this.stop.disabled] = [kind === "busy", kind !== "busy"];
  }

  print(output) {
    const wasAtEnd = this.output.scrollTop + this.output.clientHeight >= this.output.scrollHeight - 20;
    this.output.textContent = output;
    this.withLinks(this.output);
    if (wasAtEnd) this.output.scrollTop = this.output.scrollHeight;
  }

  listRuns(all) {
    const runs = all.filter(({ request }) => request.sample === this.sample.name && request.kind === this.kind);
    this.history.hidden = runs.length < 2;
    if (JSON.stringify(runs) === JSON.stringify(this.runs)) return;
    this.runs = runs;
    this.history.replaceChildren(...runs.map((run) => element("option", { value: run.job }, describeRun(run))));
    this.history.value = this.run?.job;
    // One that another tab started, or whose start this page never heard of.
    const going = runs.find((run) => !run.outcome);
    if (going && going.job !== this.run?.job && !this.start.disabled) this.choose(going.job);
  }

  halt() {
    this.building.abort();
    if (this.run) api.stop(this.run.job);
  }

  /** Builds the project, and brings the form up to date with its options. */
  async build(onOutput) {
    this.building.abort();
    const { signal } = (this.building = new AbortController());
    const request = { kind: "options", sample: this.sample.name, debug: this.form.isDebug() };
    const job = await api.runJob(request, signal, onOutput);
    if (job.outcome === "passed") this.form.setHelp(job.output);
    return job;
  }

  // What is wrong with the project is for the next run to tell.
  refreshForm() {
    if (!this.leaving.aborted) this.build().catch(() => {});
  }

  async prepare() {
    this.say("busy", "Building…");
    try {
      const job = await this.build((output) => this.run || this.print(output));
      if (this.run || this.leaving.aborted) return;
      if (job.outcome !== "passed") this.say(...judge(job));
      else if (this.isLive) this.launch();
      else this.say("", "Ready");
    } catch (failure) {
      this.say("failed", failure.message);
    }
  }

  async launch() {
    this.building.abort();
    this.say("busy", "Starting…");
    try {
      const job = await api.start({ kind: this.kind, sample: this.sample.name, ...await this.form.read() });
      await fetchRuns();
      this.choose(job);
    } catch (failure) {
      this.say("failed", failure.message);
    }
  }

  async listResults(run, signal) {
    const results = await showResults(run, this.run.request);
    signal.throwIfAborted();
    this.results.replaceChildren(...results);
  }

  /** Shows a run, from its start to its end. */
  async choose(job) {
    if (this.leaving.aborted) return;
    this.following.abort();
    const { signal } = (this.following = new AbortController());
    this.run = this.runs.find((run) => run.job === job);
    this.history.value = job;
    remember(this.choiceKey, job);
    for (const part of [this.output, this.results]) part.replaceChildren();
    this.say("busy", "Running…");
    const onNote = () => this.listResults({ job, output: "" }, signal).catch(() => {});  // a picture may be saved
    const screen = this.isLive ? new LiveScreen(job, signal, this.withLinks, onNote) : null;
    if (screen) this.screen.replaceChildren(screen.view);

    try {
      const ended = await api.follow(job, signal, (output) => this.print(output));
      this.say(...judge(ended, this.isLive));
      screen?.end();
      await this.listResults(ended, signal);
      fetchRuns().catch(() => {});
      this.refreshForm();
    } catch (failure) {
      if (!signal.aborted) this.say("failed", failure.message);
    }
  }
}

async function showRun(context) {
  if (!context.sample) throw new Error(`There is no project ${context.path}.`);
  const page = new RunPage(context);
  await page.open();
  return [sampleHeading(context.sample, context.view), page.view()];
}
