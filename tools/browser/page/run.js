// The pages that start programs: Run, Devices, and a new project.
/* global api, element, field, link, optionFields, readOptions, route, sampleHeading, showResults */
/* exported showRun, showDevices, newProjectDialog */

const FILE_AND_LINE = /([\w./+-]{1,200}\.(?:cpp|hpp|c|h|cl|clh):\d+)/;

/** Shows a program's output as text, in which each mention of a line of the sample is a link. */
function showOutput(view, output, sample) {
  const wasAtEnd = view.scrollTop + view.clientHeight >= view.scrollHeight - 20;
  const parts = output.split(FILE_AND_LINE).map((part, i) => {
    const [name, line] = part.split(":");
    const file = i % 2 === 1 && sample.files.find((path) => ("/" + path).endsWith("/" + name.replace(/^\.\//, "")));
    return file ? link(route("source", file, "L" + line), part) : part;
  });
  view.replaceChildren();
  for (const part of parts) view.append(part);
  if (wasAtEnd) view.scrollTop = view.scrollHeight;
}

async function listDevices(select, leaving) {
  const { output } = await api.runJob({ kind: "devices" }, leaving);
  for (const match of output.split("\n").map((line) => /^ *(\d+): (.*)$/.exec(line))) {
    if (match) select.append(element("option", { value: match[1] }, match[2]));
  }
}

class RunPage {
  constructor(sample, leaving) {
    this.sample = sample;
    this.device = element("select", {}, element("option", { value: "" }, "the best"));
    this.build = element("select", {}, element("option", {}, "release"), element("option", {}, "debug"));
    this.trace = element("input", { type: "checkbox", checked: true });
    this.options = element("div");
    this.start = element("button", { className: "primary" }, "Run");
    this.stop = element("button", { type: "button", onclick: () => this.stopper.abort() }, "Stop");
    this.verdict = element("p", { role: "status" });
    this.output = element("pre", { className: "console panel", tabIndex: 0, "aria-label": "Output" });
    this.results = element("div", { className: "results" });

    leaving.addEventListener("abort", () => this.stopper.abort());
    listDevices(this.device, leaving).catch((failure) => this.say("failed", failure.message));
    this.busy("Building…", () => this.loadOptions());
  }

  view() {
    const onsubmit = (event) => {
      event.preventDefault();
      this.busy("Running…", () => this.run());
    };
    return element("div", { className: "split run" },
      element("form", { className: "options panel", onsubmit },
        element("div", { className: "buttons" }, element("span", {}, this.start, " ", this.stop)),
        field("device", this.device), field("build", this.build), field("record a trace", this.trace), this.options),
      element("div", { className: "results" }, this.verdict, this.output, this.results));
  }

  say(kind, text) {
    this.verdict.className = "verdict panel " + kind;
    this.verdict.textContent = text;
  }

  async busy(text, work) {
    this.stopper = new AbortController();
    this.say("", text);
    [this.start.disabled, this.stop.disabled] = [true, false];
    await work().catch((failure) => this.say("failed", failure.message));
    [this.start.disabled, this.stop.disabled] = [false, true];
  }

  runJob(request) {
    return api.runJob({ sample: this.sample.name, ...request }, this.stopper.signal,
      (output) => showOutput(this.output, output, this.sample));
  }

  async loadOptions() {
    const { output, outcome } = await this.runJob({ kind: "options" });
    if (outcome !== "passed") return this.say(outcome.split(":")[0], outcome);
    this.options.replaceChildren(...optionFields(output));
    this.say("", "Ready");
  }

  async run() {
    this.output.replaceChildren();
    this.results.replaceChildren();
    const chosen = await readOptions(this.options);
    const run = await this.runJob({ kind: "run", ...chosen, debug: this.build.value === "debug",
      trace: this.trace.checked, device: this.device.value ? Number(this.device.value) : undefined });
    this.results.replaceChildren(...await showResults(run, chosen.uploads));
    this.say(run.outcome.split(":")[0], run.outcome);
  }
}

function showRun({ sample, path, leaving }) {
  if (!sample) throw new Error(`There is no project ${path}.`);
  return [sampleHeading(sample, "run"), new RunPage(sample, leaving).view()];
}

function showDevices({ leaving }) {
  const report = (kind, waiting) => {
    const view = element("pre", { className: "console panel", tabIndex: 0 }, waiting);
    const show = (text) => (view.textContent = text);
    api.runJob({ kind }, leaving, show).then((job) => show(job.output || "None."), (failure) => show(failure.message));
    return view;
  };
  return [element("h1", {}, "Devices"),
    element("h2", {}, "Measured peaks"), report("peaks", "Measuring…"),
    element("h2", {}, "The doctor's report"), report("doctor", "Examining…")];
}

function newProjectDialog(sample) {
  const name = element("input", { required: true, placeholder: "myproject", spellcheck: false });
  const problem = element("p", { className: "problem", role: "alert" });

  async function create() {
    const request = { kind: "new", sample: sample.name, name: name.value.trim() };
    const job = await api.runJob(request, new AbortController().signal);
    if (job.outcome !== "passed") throw new Error(/^error: (.*)/m.exec(job.output)?.[1] ?? job.output);
    dialog.close();
    location.hash = route("run", "src/" + name.value.trim());
  }

  const onsubmit = (event) => {
    event.preventDefault();
    create().catch((failure) => (problem.textContent = failure.message));
  };
  const dialog = element("dialog", { className: "panel", onclose: () => dialog.remove() },
    element("form", { onsubmit },
      element("h2", {}, "New project"),
      field("name", name, `Copies src/${sample.name} to a folder of this name.`), problem,
      element("div", { className: "buttons" }, element("button", { className: "primary" }, "Create"),
        element("button", { type: "button", onclick: () => dialog.close() }, "Cancel"))));
  document.body.append(dialog);
  dialog.showModal();
}
