// A Chrome trace as a timeline: a track for each queue and host thread, to zoom and to drag.
/* global element, groupBy, shareBars */
/* exported timeline */

const TRACK_HEIGHT = 44, BAR_TOP = 17, BAR_HEIGHT = 22, AXIS_HEIGHT = 22, TICK_SPACING = 110, MOST_SHARES = 8;
const COLOURS = { kernel: "#0d9488", transfer: "#d97706", build: "#8b5cf6" };

const unitOf = (time) => (time >= 1e6 ? [1e6, "s"] : time >= 1e3 ? [1e3, "ms"] : [1, "µs"]);

function describeMicroseconds(time) {
  const [scale, unit] = unitOf(time);
  return `${(time / scale).toPrecision(3)} ${unit}`;
}

/** clkit writes an event to a line, so a trace that a crash or Stop cut short still yields all but its last. */
function readEvents(text) {
  return text.split("\n").flatMap((line) => {
    try {
      return [JSON.parse(line.replace(/,$/, ""))].filter((event) => event.ph);
    } catch (incomplete) {
      return [];
    }
  });
}

class Timeline {
  constructor(events) {
    this.events = events.filter((event) => event.ph === "X");
    const used = new Set(this.events.map((event) => event.tid));
    this.tracks = events.filter((event) => event.name === "thread_name" && used.has(event.tid));
    this.rows = new Map(this.tracks.map((track, row) => [track.tid, row]));
    this.end = this.span = this.events.reduce((end, event) => Math.max(end, event.ts + event.dur), 1);
    this.start = 0;

    this.caption = element("p", { className: "caption muted" });
    this.shares = element("div");
    this.canvas = element("canvas",
      { tabIndex: 0, role: "img", "aria-label": "Timeline. + and - zoom; the arrows move." });
    this.canvas.style.height = `${this.tracks.length * TRACK_HEIGHT + AXIS_HEIGHT}px`;
    this.listen();
    this.showShares();
    new ResizeObserver(() => this.draw()).observe(this.canvas);
  }

  listen() {
    const share = (event) => event.offsetX / this.canvas.clientWidth;
    this.canvas.onwheel = (event) => {
      event.preventDefault();
      this.zoom(Math.exp(event.deltaY / 300), share(event));
    };
    this.canvas.onpointermove = (event) => {
      if (event.buttons) this.move(-event.movementX / this.canvas.clientWidth);
      else this.describe(this.start + share(event) * this.span, Math.floor(event.offsetY / TRACK_HEIGHT));
    };
    const keys = { "+": () => this.zoom(0.5), "=": () => this.zoom(0.5), "-": () => this.zoom(2),
      ArrowLeft: () => this.move(-0.2), ArrowRight: () => this.move(0.2) };
    this.canvas.onkeydown = (event) => keys[event.key] && keys[event.key]();
  }

  /** Keeps the time that is `around` of the way across where it is. */
  zoom(factor, around = 0.5) {
    const span = Math.min(this.end, Math.max(1, this.span * factor));
    this.start += around * (this.span - span);
    this.span = span;
    this.move(0);
  }

  move(widths) {
    this.start = Math.min(this.end - this.span, Math.max(0, this.start + widths * this.span));
    this.draw();
  }

  describe(time, row) {
    const slack = 2 * this.span / this.canvas.clientWidth;
    const event = this.events.find((e) =>
      this.rows.get(e.tid) === row && e.ts - slack <= time && time <= e.ts + e.dur + slack);
    this.caption.textContent = event
      ? `${event.name}, ${describeMicroseconds(event.dur)}: ${(event.args || {}).what || event.cat}`
      : "Scroll to zoom, drag to move, point for details.";
  }

  /** Ticks at round times since the trace's start. */
  drawAxis(pen, width) {
    const least = this.span * TICK_SPACING / width, decade = 10 ** Math.floor(Math.log10(least));
    const step = decade * [1, 2, 5, 10].find((factor) => decade * factor >= least);
    const [scale, unit] = unitOf(this.start + this.span), bottom = this.canvas.clientHeight;
    const decimals = Math.max(0, -Math.floor(Math.log10(step / scale) + 1e-9));
    for (let tick = Math.ceil(this.start / step); tick * step <= this.start + this.span; ++tick) {
      const x = Math.round((tick * step - this.start) / this.span * width);
      pen.fillStyle = "#8885";
      pen.fillRect(x, BAR_TOP, 1, bottom);
      pen.fillStyle = "#7d8d92";
      pen.fillText(`${(tick * step / scale).toFixed(decimals)} ${unit}`, x + 4, bottom - 4);
    }
  }

  /** How the commands in view share their time. Builds are the host's work, and would dwarf them. */
  showShares() {
    const inView = (event) => Math.min(event.ts + event.dur, this.start + this.span) - Math.max(event.ts, this.start);
    const time = (events) => events.reduce((sum, event) => sum + inView(event), 0);
    const commands = this.events.filter((event) => event.cat !== "build" && inView(event) > 0), all = time(commands);
    const rows = [...groupBy(commands, (event) => `${event.cat} ${event.name}`).values()].map((calls) => {
      const share = time(calls) / all, [{ name, cat }] = calls;
      const figures = `${(100 * share).toFixed(1)}% · ${describeMicroseconds(time(calls))} in ${calls.length}`;
      return { name, share, colour: COLOURS[cat], figures: figures + (calls.length > 1 ? " calls" : " call") };
    });
    const [busy, span] = [all, this.span].map(describeMicroseconds);
    this.shares.replaceChildren(element("h3", {}, `Kernels and transfers take ${busy} in the ${span} shown`),
      shareBars(rows.sort((a, b) => b.share - a.share).slice(0, MOST_SHARES)));
  }

  draw() {
    const width = this.canvas.clientWidth, pen = this.canvas.getContext("2d");
    if (width === 0) return;
    this.canvas.width = width * devicePixelRatio;
    this.canvas.height = this.canvas.clientHeight * devicePixelRatio;
    pen.scale(devicePixelRatio, devicePixelRatio);
    pen.font = "11px system-ui, sans-serif";
    this.drawAxis(pen, width);
    this.tracks.forEach((track, row) => {
      pen.fillStyle = "#7d8d92";
      pen.fillText(track.args.name, 0, row * TRACK_HEIGHT + 12);
      pen.fillStyle = "#8882";
      pen.fillRect(0, row * TRACK_HEIGHT + BAR_TOP, width, BAR_HEIGHT);
    });

    for (const event of this.events) {
      const left = Math.max(0, (event.ts - this.start) / this.span * width);
      const right = Math.min(width, (event.ts + event.dur - this.start) / this.span * width);
      if (right < left) continue;
      const top = this.rows.get(event.tid) * TRACK_HEIGHT + BAR_TOP;
      pen.fillStyle = COLOURS[event.cat] || "#64748b";
      pen.fillRect(left, top, Math.max(1, right - left - 0.5), BAR_HEIGHT);
      pen.fillStyle = "#fff";
      const nameFits = right - left > 30 && pen.measureText(event.name).width + 8 < right - left;
      if (nameFits) pen.fillText(event.name, left + 4, top + 15);
    }
    this.describe(0, -1);
    this.showShares();
  }
}

/** Null for a trace with nothing in it. */
function timeline(text) {
  const view = new Timeline(readEvents(text));
  if (view.events.length === 0) return null;
  const legend = Object.entries(COLOURS).map(([kind, colour]) => {
    const swatch = element("span", {}, "■ ");
    swatch.style.color = colour;
    return element("span", {}, swatch, kind);
  });
  return [view.canvas, view.caption, element("div", { className: "buttons caption" },
    element("button", { onclick: () => view.zoom(0.4), "aria-label": "Zoom in" }, "+"),
    element("button", { onclick: () => view.zoom(2.5), "aria-label": "Zoom out" }, "−"), legend), view.shares];
}
