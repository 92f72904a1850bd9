// Everything that the page gets from the server, or from the static site's data in its place.
/* exported api */

const api = (() => {
  const site = window.staticSite;
  const token = new URLSearchParams(location.search).get("token") || "";
  const address = (name, parameters) => `/api/${name}?${new URLSearchParams({ ...parameters, token })}`;

  async function ask(name, parameters, settings) {
    const response = await fetch(address(name, parameters), settings).catch(() => {
      throw new Error("The server does not answer. Is make browse still running?");
    });
    if (!response.ok) throw new Error(await response.text());
    return response;
  }

  const askJson = async (...question) => (await ask(...question)).json();

  async function text(path) {
    if (!site) return askJson("text", { path });
    if (typeof site.texts[path] !== "string") throw new Error(`There is no ${path} here.`);
    return site.texts[path];
  }

  /** Runs a job to its end, passing on its output as it comes. Aborting `signal` stops it. */
  async function runJob(request, signal, onOutput = () => {}) {
    const job = await askJson("start", {}, { method: "POST", body: JSON.stringify(request) });
    const stop = () => ask("stop", { job }, { method: "POST", body: "", keepalive: true }).catch(() => {});
    if (signal.aborted) stop();
    signal.addEventListener("abort", stop);

    const decoder = new TextDecoder();
    let from = 0, output = "", outcome = null;
    while (!outcome) {
      const response = await ask("output", { job, from });
      const bytes = await response.arrayBuffer();
      outcome = response.headers.get("Outcome");
      from += bytes.byteLength;
      output += decoder.decode(bytes, { stream: !outcome });
      if (bytes.byteLength > 0) onOutput(output);
    }
    signal.removeEventListener("abort", stop);
    return { job, output, outcome };
  }

  return {
    canRun: !site,
    text,
    runJob,
    catalogue: async () => (site ? site.catalogue : askJson("catalogue")),
    picture: (path) =>
      (site ? "files/" + path.split("/").map(encodeURIComponent).join("/") : address("picture", { path })),
    upload: (name, file) =>
      ask("upload", { name }, { method: "PUT", body: file.slice(0, file.size, "application/octet-stream") }),
    results: (job) => askJson("results", { job }),
    result: (job, path) => address("result", { job, path }),
    resultJson: (job, path) => askJson("result", { job, path }),
  };
})();
