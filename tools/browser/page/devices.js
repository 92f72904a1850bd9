// Each device's peaks, and the doctor's report.
/* global api, element */
/* exported showDevices */

function showDevices({ leaving }) {
  const [peaks, doctor] = [0, 1].map(() => element("pre", { className: "console panel", tabIndex: 0 }));
  const again = element("button", { onclick: () => measure("measure") }, "Measure again");

  function report(view, kind, waiting) {
    const show = (text) => (view.textContent = text);
    show(waiting);
    return api.runJob({ kind }, leaving, show)
      .then((job) => show(job.output || "None."), (failure) => show(failure.message));
  }

  async function measure(kind) {
    again.disabled = true;
    await report(peaks, kind, "Measuring…");
    again.disabled = false;
  }

  // In turn, since the doctor's work would lower the peaks.
  doctor.textContent = "Waiting…";
  measure("peaks").then(() => leaving.aborted || report(doctor, "doctor", "Examining…"));
  return [element("h1", {}, "Devices"),
    element("h2", {}, "Measured peaks"), peaks,
    element("p", { className: "buttons muted" }, again, "if the machine was busy when they were taken."),
    element("h2", {}, "The doctor's report"), doctor];
}
