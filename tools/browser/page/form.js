// The form of a run. A project's own fields are derived from what it prints for --help.
/* global api, element, field, remember, remembered */
/* exported RunForm */

const OPTION_LINE = /^ {2}--([\w-]+)(?:=(\S+))? +(.*?)(?: \(default (.*)\))?$/;
// These have a control of their own, or make no sense on a page.
const LEFT_OUT = ["device", "list-devices", "csv", "trace", "help", "qatest", "noprompt", "window"];
const COMMON = ["size", "quick", "seed", "repeat", "step"];
const MOST_UPLOAD_MEBIBYTES = 64;

const chosenFiles = new Map();  // unlike the other values, these cannot outlast a reload

// So that a sample which can draw, does.
function suggestedOutput(name, placeholder, help) {
  if (placeholder === "OUTDIR") return "frames";
  const format = /\b(PNG|SVG)\b/.exec(help);
  return placeholder === "OUTFILE" && format && !help.includes("beside") ? `${name}.${format[1].toLowerCase()}` : "";
}

function control(name, placeholder, preset, suggestion) {
  if (!placeholder) return element("input", { type: "checkbox", name });
  if (placeholder === "FILE") return element("input", { type: "file", name });
  if (placeholder.includes("|")) {
    const choices = ["", ...placeholder.split("|")];
    return element("select", { name },
      choices.map((value) => element("option", { value }, value || `default ${preset}`)));
  }
  return element("input", { name, placeholder: preset, value: suggestion, spellcheck: false });
}

class RunForm {
  /** `kind` is run or live. What is typed is kept for as long as the tab is open. */
  constructor(sample, kind) {
    this.key = `form ${kind} ${sample.name}`;
    this.isLive = kind === "live";
    this.draft = remembered(this.key) || { lines: null, values: {}, unfolded: false };

    const choice = (value, text) => element("option", { value }, text);
    this.device = element("select", { id: "run-device" }, choice("", "the best"));
    this.build = element("select", { id: "run-build" }, choice("release", "release"), choice("debug", "debug"));
    this.trace = element("input", { id: "run-trace", type: "checkbox", checked: !this.isLive });
    this.options = element("div");
    this.view = element("div", { oninput: (event) => this.keep(event.target) },
      field("device", this.device), field("build", this.build),
      !this.isLive && field("record a trace", this.trace), this.options);
    this.showOptions();
  }

  keep(input) {
    const name = input.name || `#${input.id}`;
    if (input.type === "file") chosenFiles.set(`${this.key} ${name}`, input.files[0]);
    else this.draft.values[name] = input[input.type === "checkbox" ? "checked" : "value"];
    remember(this.key, this.draft);
  }

  restore() {
    for (const input of this.view.querySelectorAll("input, select")) {
      const name = input.name || `#${input.id}`, value = this.draft.values[name];
      if (input.type === "file") {
        const chosen = new DataTransfer(), file = chosenFiles.get(`${this.key} ${name}`);
        if (file) chosen.items.add(file);
        input.files = chosen.files;
      } else if (input.type === "checkbox") {
        if (typeof value === "boolean") input.checked = value;
      } else if (typeof value === "string" && (!input.options || [...input.options].some((o) => o.value === value))) {
        input.value = value;
      }
    }
  }

  /** From what `clkit devices` prints. */
  setDevices(list) {
    for (const [, value, name] of list.matchAll(/^ *(\d+): (.*)$/gm)) {
      this.device.append(element("option", { value }, name));
    }
    this.restore();
  }

  setHelp(help) {
    const lines = help.split("\n").filter((line) => OPTION_LINE.test(line));
    if (lines.join("\n") === this.draft.lines?.join("\n")) return;
    this.draft.lines = lines;
    remember(this.key, this.draft);
    this.showOptions();
  }

  /** The project's own fields, then the common ones, folded away. A folder cannot be uploaded, so has no field. */
  showOptions() {
    const options = (this.draft.lines || []).map((line) => OPTION_LINE.exec(line)).filter(([, name, placeholder]) =>
      !LEFT_OUT.includes(name) && placeholder !== "DIR" && !(this.isLive && /^OUT/.test(placeholder)));
    const fields = (isCommon) => options.filter(([, name]) => COMMON.includes(name) === isCommon)
      .map(([, name, placeholder, help, preset = ""]) =>
        field(name, control(name, placeholder, preset, suggestedOutput(name, placeholder, help)), help));

    const common = fields(true);
    const ontoggle = ({ target }) => remember(this.key, Object.assign(this.draft, { unfolded: target.open }));
    this.options.replaceChildren(...fields(false), element("details",
      { hidden: common.length === 0, open: this.draft.unfolded, ontoggle },
      element("summary", {}, "Size and timing"), element("div", {}, common)));
    if (!this.draft.lines) this.options.append(element("small", {}, "Its own options appear once it is built."));
    this.restore();
  }

  // A browser lets a page read a file only as it was when it was chosen.
  async upload(input) {
    const [file] = input.files, name = `${input.name}-${file.name.replace(/\.+/g, ".")}`;
    if (file.size > MOST_UPLOAD_MEBIBYTES << 20) {
      throw new Error(`${file.name} is larger than ${MOST_UPLOAD_MEBIBYTES} MiB. Give it on the command line.`);
    }
    const bytes = await file.arrayBuffer().catch(() => {
      input.value = "";
      this.keep(input);
      input.focus();
      throw new Error(`${file.name} has changed or gone since you chose it. Choose it again for "${input.name}".`);
    });
    await api.upload(name, bytes);
    return name;
  }

  isDebug() {
    return this.build.value === "debug";
  }

  /** Uploads the chosen files, and returns the form's part of a request. */
  async read() {
    const options = {}, uploads = [];
    for (const input of this.options.querySelectorAll("[name]")) {
      const value = input.type === "checkbox" ? input.checked : input.value.trim();
      if (!value) continue;
      options[input.name] = input.type === "file" ? await this.upload(input) : value;
      if (input.type === "file") uploads.push(options[input.name]);
    }
    return { options, uploads, debug: this.isDebug(), trace: this.trace.checked,
      device: this.device.value ? Number(this.device.value) : undefined };
  }
}
