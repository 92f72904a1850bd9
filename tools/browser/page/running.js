// A run belongs to the server, and outlives its page. Every page shows those that are going on.
/* global api, element, link, route */
/* exported watchRuns, runsNews, fetchRuns */

const POLL_MILLISECONDS = 2000;

/** Sends "runs" with the list as its detail, whenever that has been fetched. */
const runsNews = new EventTarget();

/** The kept runs, latest first: [{job, request, started, outcome}]. */
async function fetchRuns() {
  const runs = (await api.jobs()).filter(({ request }) => ["run", "live"].includes(request.kind)).reverse();
  runsNews.dispatchEvent(new CustomEvent("runs", { detail: runs }));
  return runs;
}

function watchRuns(view) {
  let shown = "";
  function show(state, parts) {
    if (state !== shown) view.replaceChildren(...parts);
    shown = state;
  }

  runsNews.addEventListener("runs", ({ detail }) => {
    const going = detail.filter((run) => !run.outcome);
    show(going.map((run) => run.job).join(), going.map(({ job, request }) => element("span", { className: "chip" },
      link(route(request.kind, "src/" + request.sample), request.sample),
      element("button", { className: "quiet", title: "Stop", "aria-label": `Stop ${request.sample}`,
        onclick: () => api.stop(job) }, "■"))));
  });

  (async function poll() {
    await fetchRuns().catch(({ message }) => show(message, [element("span", { className: "problem" }, message)]));
    setTimeout(poll, POLL_MILLISECONDS);
  })();
}
