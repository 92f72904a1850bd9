// Everything that the page gets from the server, or from the static site's data in its place.
/* exported api */

const api = (() => {
  const RETRY_MILLISECONDS = 1000, SILENCE_MILLISECONDS = 30000;
  const site = window.staticSite;
  const token = new URLSearchParams(location.search).get("token") || "";
  const address = (name, parameters) => `/api/${name}?${new URLSearchParams({ ...parameters, token })}`;
  const asText = (bytes) => new TextDecoder().decode(bytes);

  class NoAnswer extends Error {}

  async function ask(name, parameters, settings) {
    let response, bytes;
    try {
      response = await fetch(address(name, parameters), settings);
      bytes = new Uint8Array(await response.arrayBuffer());
    } catch (lost) {
      throw new NoAnswer("The server does not answer. Is make browse still running?");
    }
    if (!response.ok) throw new Error(asText(bytes));
    return { bytes, headers: response.headers };
  }

  /** Asks until the server answers, since a connection may drop and come back. Throws once `signal` is aborted. */
  async function insist(name, parameters, signal, settings = {}) {
    for (;;) {
      try {
        const answer = await ask(name, parameters, { ...settings, signal: AbortSignal.timeout(SILENCE_MILLISECONDS) });
        signal?.throwIfAborted();
        return answer;
      } catch (failure) {
        if (signal?.aborted || !(failure instanceof NoAnswer)) throw failure;
      }
      await new Promise((resume) => setTimeout(resume, RETRY_MILLISECONDS));
    }
  }

  const askJson = async (...question) => JSON.parse(asText((await ask(...question)).bytes));
  const start = (request) => askJson("start", {}, { method: "POST", body: JSON.stringify(request) });
  const stop = (job) => insist("stop", { job }, null, { method: "POST", keepalive: true }).catch(() => {});

  async function text(path) {
    if (!site) return askJson("text", { path });
    if (typeof site.texts[path] !== "string") throw new Error(`There is no ${path} here.`);
    return site.texts[path];
  }

  /** {path: HTML} for the Markdown files whose paths start so. */
  async function documents(path) {
    if (!site) return askJson("documents", { path });
    return Object.fromEntries(Object.entries(site.texts)
      .filter(([name]) => name.startsWith(path) && name.endsWith(".md")));
  }

  /** Passes on a job's output until its end. Aborting `signal` leaves the job running. */
  async function follow(job, signal, onOutput = () => {}) {
    const decoder = new TextDecoder();
    let from = 0, output = "", outcome = null;
    while (!outcome) {
      const { bytes, headers } = await insist("output", { job, from }, signal);
      outcome = headers.get("Outcome");
      from += bytes.length;
      output += decoder.decode(bytes, { stream: !outcome });
      if (bytes.length > 0) onOutput(output);
    }
    return { job, output, outcome };
  }

  /** Starts and follows a job that only this page needs, and which aborting `signal` stops. */
  async function runJob(request, signal, onOutput) {
    const job = await start(request);
    const abandon = () => stop(job);
    if (signal?.aborted) abandon();
    signal?.addEventListener("abort", abandon);
    return follow(job, null, onOutput).finally(() => signal?.removeEventListener("abort", abandon));
  }

  /** What a live program shows: {version, texts, sliders}, and a frame if there is one later than `seen`. */
  async function watch(job, seen, signal) {
    const { bytes } = await insist("live", { job, seen }, signal);
    const end = bytes.indexOf("\n".charCodeAt(0));
    return { ...JSON.parse(asText(bytes.subarray(0, end))), frame: new Blob([bytes.subarray(end + 1)]) };
  }

  /** A result as text, or null if it is larger than this. */
  async function resultText(job, path, mostBytes) {
    const response = await fetch(address("result", { job, path }));
    if (response.headers.get("Content-Length") <= mostBytes) return response.text();
    response.body.cancel();
    return null;
  }

  return {
    canRun: !site,
    text, documents, start, stop, follow, runJob, watch, resultText,
    catalogue: async () => (site ? site.catalogue : askJson("catalogue")),
    picture: (path) =>
      (site ? "files/" + path.split("/").map(encodeURIComponent).join("/") : address("picture", { path })),
    upload: (name, bytes) => ask("upload", { name }, { method: "PUT", body: bytes }),
    jobs: () => askJson("jobs"),
    sendInput: (job, lines) => ask("input", { job }, { method: "POST", body: lines.join("\n") }),
    results: (job) => askJson("results", { job }),
    result: (job, path) => address("result", { job, path }),
    archive: (job) => address("archive", { job }),
  };
})();
