// The heading that a sample's own pages share, and its way to a new project.
/* global api, element, field, link, route */
/* exported sampleHeading, sampleLinks, summaryOf */

function sampleLinks(sample, current) {
  const folder = "src/" + sample.name, runs = api.canRun && sample.program;
  return [
    runs && link(route("run", folder), "Run", current === "run"),
    runs && sample.live && link(route("live", folder), "Live", current === "live"),
    sample.files.length > 0 && link(route("source", sample.files[0]), "Source", current === "source"),
    sample.readme &&
      link(route("read", folder + "/README.md"), sample.paper ? "White paper" : "About", current === "read"),
  ].filter((entry) => entry);
}

/** A summary is one line of Markdown, in which only `code` is likely. */
function summaryOf(sample) {
  const parts = sample.summary.split("`").map((part, i) => (i % 2 ? element("code", {}, part) : part));
  return element("p", { className: "muted" }, parts);
}

function sampleHeading(sample, current) {
  const copy = element("button", { className: "quiet", onclick: () => newProjectDialog(sample) },
    "New project from this");
  return element("div", { className: "heading" },
    element("h1", {}, sample.name), summaryOf(sample),
    element("nav", { className: "tabs", "aria-label": sample.name }, sampleLinks(sample, current), api.canRun && copy));
}

function newProjectDialog(sample) {
  const name = element("input", { required: true, placeholder: "myproject", spellcheck: false });
  const problem = element("p", { className: "problem", role: "alert" });

  async function create() {
    const request = { kind: "new", sample: sample.name, name: name.value.trim() };
    const job = await api.runJob(request);
    if (job.outcome !== "passed") throw new Error(/^error: (.*)/m.exec(job.output)?.[1] ?? job.output);
    dialog.close();
    location.hash = route(sample.program ? "run" : "source", "src/" + name.value.trim());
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
