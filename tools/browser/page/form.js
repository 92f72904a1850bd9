// The form of a sample's options, derived from what it prints for --help.
/* global api, element */
/* exported field, optionFields, readOptions */

const OPTION_LINE = /^ {2}--([\w-]+)(?:=(\S+))? +(.*?)(?: \(default (.*)\))?$/;
// These have a control of their own, or make no sense on a page.
const LEFT_OUT = ["device", "list-devices", "csv", "trace", "help", "qatest", "noprompt"];
const COMMON = ["size", "quick", "seed", "repeat", "step"];

function field(name, control, help) {
  const parts = control.type === "checkbox" ? [element("span", {}, control, " ", name)] : [name, control];
  return element("label", { className: "field" }, parts, help && element("small", {}, help));
}

// So that a sample which can draw, does.
function suggestedOutput(name, placeholder, help) {
  if (placeholder === "OUTDIR") return "frames";
  const format = /\b(PNG|SVG)\b/.exec(help);
  return placeholder === "OUTFILE" && format && !help.includes("beside") ? `${name}.${format[1].toLowerCase()}` : "";
}

function control(name, placeholder, help, preset) {
  if (!placeholder) return element("input", { type: "checkbox", name });
  if (placeholder === "FILE") return element("input", { type: "file", name });
  if (placeholder.includes("|")) {
    const choices = ["", ...placeholder.split("|")];
    return element("select", { name },
      choices.map((value) => element("option", { value }, value || `default ${preset}`)));
  }
  const value = suggestedOutput(name, placeholder, help);
  return element("input", { name, placeholder: preset, value, spellcheck: false });
}

/** The sample's own fields, then the common ones, folded away. A folder cannot be uploaded, so has no field. */
function optionFields(helpText) {
  const options = helpText.split("\n").map((line) => OPTION_LINE.exec(line))
    .filter((match) => match && !LEFT_OUT.includes(match[1]) && match[2] !== "DIR");
  const fields = (isCommon) => options.filter((match) => COMMON.includes(match[1]) === isCommon)
    .map(([, name, placeholder, help, preset = ""]) => field(name, control(name, placeholder, help, preset), help));
  const common = fields(true);
  const folded = element("details", {}, element("summary", {}, "Size and timing"), element("div", {}, common));
  return common.length > 0 ? [...fields(false), folded] : fields(false);
}

/** Uploads the chosen files, and returns the options and uploads of a run's request. */
async function readOptions(container) {
  const options = {}, uploads = [];
  for (const input of container.querySelectorAll("[name]")) {
    if (input.type === "checkbox") {
      if (input.checked) options[input.name] = true;
    } else if (input.type === "file") {
      if (input.files.length === 0) continue;
      const name = (options[input.name] = `${input.name}-${input.files[0].name.replace(/\.+/g, ".")}`);
      await api.upload(name, input.files[0]);
      uploads.push(name);
    } else if (input.value.trim()) {
      options[input.name] = input.value.trim();
    }
  }
  return { options, uploads };
}
