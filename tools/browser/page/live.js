// A running program's frames, and the mouse, keys and sliders that steer it.
/* global api, element */
/* exported LiveScreen */

const NOTE_MILLISECONDS = 4000, MOST_WAITING_INPUTS = 64;
const WHEEL_NOTCH = [100, 3, 1];  // in pixels, lines and pages

/** Sends lines of input in order, one request at a time. Those that pile up meanwhile are merged. */
class InputQueue {
  constructor(job) {
    Object.assign(this, { job, waiting: [], isSending: false });
  }

  add(...words) {
    const [verb] = words, last = this.waiting[this.waiting.length - 1];
    // A drag's or a zoom's words after the place are amounts. A drag by nothing is a press, and stays one.
    const isMove = (line) => ["drag", "zoom"].includes(verb) && line.slice(3).some((amount) => amount !== 0);
    if (last?.[0] === verb && isMove(last) && isMove(words)) {
      words.forEach((word, i) => (last[i] = i < 3 ? word : last[i] + word));
    } else if (last?.[0] === "set" && verb === "set" && last[1] === words[1]) {
      last[2] = words[2];
    } else if (this.waiting.length < MOST_WAITING_INPUTS) {
      this.waiting.push(words);
    }
    if (!this.isSending) this.send();
  }

  async send() {
    this.isSending = true;
    while (this.waiting.length > 0) {
      await api.sendInput(this.job, this.waiting.splice(0).map((words) => words.join(" "))).catch(() => {});
    }
    this.isSending = false;
  }
}

class LiveScreen {
  /** `withLinks` makes links of the files that an element names. */
  constructor(job, signal, withLinks, onNote) {
    Object.assign(this, { job, signal, withLinks, onNote, texts: {}, sliders: new Map() });
    this.input = new InputQueue(job);
    this.canvas = element("canvas", { tabIndex: 0, hidden: true, role: "application", "aria-label": "Live picture" });
    this.error = element("pre", { className: "error", hidden: true, role: "alert" });
    this.note = element("p", { className: "note", hidden: true, role: "status" });
    this.status = element("span", { className: "status muted" });
    this.help = element("p", { className: "caption muted" });
    this.sliderList = element("div", { className: "sliders" });

    const button = (text, key) => element("button", { onclick: () => this.input.add("key", key) }, text);
    this.pause = button("Pause", "space");
    this.controls = element("fieldset", {},
      element("div", { className: "buttons" },
        this.pause, button("Step", "n"), button("Reset", "r"), button("Save", "s"), this.status),
      this.sliderList, this.help);
    this.view = element("section", { className: "live panel", hidden: true },
      element("div", { className: "screen" }, this.canvas, this.error, this.note), this.controls);

    this.listen();
    this.watch().catch(() => {});  // the run's verdict tells why it ended
  }

  listen() {
    const { canvas, input } = this;
    const place = (event) => [event.offsetX / canvas.clientWidth, event.offsetY / canvas.clientHeight];
    let last;
    canvas.onpointerdown = (event) => {
      if (event.button !== 0) return;
      canvas.setPointerCapture(event.pointerId);
      input.add("drag", ...(last = place(event)), 0, 0);
    };
    canvas.onpointermove = (event) => {
      if (!canvas.hasPointerCapture(event.pointerId)) return;
      const [x, y] = place(event);
      input.add("drag", x, y, x - last[0], y - last[1]);
      last = [x, y];
    };
    canvas.onwheel = (event) => {
      event.preventDefault();
      input.add("zoom", ...place(event), -event.deltaY / WHEEL_NOTCH[event.deltaMode]);
    };
    // From anywhere in the view, but a button keeps the space bar that presses it.
    this.view.onkeydown = (event) => {
      const isSpace = event.key === " ";
      if (!/^[ -~]$/.test(event.key) || event.ctrlKey || event.metaKey || event.altKey) return;
      if (isSpace && event.target.matches("button")) return;
      event.preventDefault();
      input.add("key", isSpace ? "space" : event.key);
    };
  }

  // The next frame is asked for only once this one is drawn, so a slow or hidden page gets fewer.
  async watch() {
    for (let seen = 0; ;) {
      const { version, texts, sliders, frame } = await api.watch(this.job, seen, this.signal);
      if (frame.size > 0) await createImageBitmap(frame).then((picture) => this.draw(picture), () => {});
      this.view.hidden = version === 0;
      sliders.forEach((slider) => this.showSlider(slider));
      this.showTexts(texts, seen === 0);
      if (this.controls.disabled) return;
      seen = version;
      await new Promise(requestAnimationFrame);
    }
  }

  /** For when the program has ended. The last frame stays. */
  end() {
    this.controls.disabled = true;
    this.canvas.onwheel = null;
  }

  draw(picture) {
    const { canvas } = this, { width, height } = picture;
    if (canvas.hidden || canvas.width !== width || canvas.height !== height) {
      Object.assign(canvas, { width, height, hidden: false });
      canvas.style.setProperty("--aspect", width / height);
      this.view.hidden = false;
      if (!document.activeElement.matches("input, select")) canvas.focus({ preventScroll: true });
    }
    canvas.getContext("2d").drawImage(picture, 0, 0);
    picture.close();
  }

  showTexts(texts, isFirst) {
    const show = {
      help: (text) => (this.help.textContent = text),
      status: (text) => (this.status.textContent = text),
      paused: (text) => (this.pause.textContent = text === "1" ? "Play" : "Pause"),
      error: (text) => this.withLinks(Object.assign(this.error, { textContent: text, hidden: !text })),
      note: (text) => {
        Object.assign(this.note, { textContent: text.replace(/^\d+ /, ""), hidden: isFirst });
        clearTimeout(this.noteTimer);
        this.noteTimer = setTimeout(() => (this.note.hidden = true), NOTE_MILLISECONDS);
        this.onNote();
      } };
    for (const [kind, text] of Object.entries(texts)) {
      if (text !== this.texts[kind]) show[kind](text);
    }
    this.texts = texts;
  }

  showSlider(line) {
    const [name, min, max, step, value, ...help] = line.split(" ");
    if (!this.sliders.has(name)) {
      const range = element("input", { type: "range", min, max, step, "aria-label": name }), shown = element("output");
      range.oninput = () => this.input.add("set", name, (shown.value = range.value));
      this.sliders.set(name, { range, shown });
      this.sliderList.append(element("label", { title: help.join(" ") }, name, range, shown));
    }
    const slider = this.sliders.get(name);
    if (slider.line !== line && !slider.range.matches(":active")) slider.range.value = slider.shown.value = value;
    slider.line = line;
  }
}
