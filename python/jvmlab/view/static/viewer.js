// The viewer: keeps the position in a trace, fetches steps from a provider and hands them to the panes.
import { CodePane } from "./code.js";
import { Diagram } from "./diagram.js";
import { element, hostTheme, pane } from "./dom.js";
import { Timeline } from "./timeline.js";
import { KEYS, Toolbar } from "./toolbar.js";

/** @typedef {() => Promise<State | undefined>} Move A move finds its step when its turn comes. */

const PATIENCE_MS = 2500;
const MOST_QUEUED = 8;
const MOST_UNFOLDINGS = 7;

export class Viewer {
  root = element("div", { class: "jvm-viewer", tabindex: "0", "data-lm-suppress-shortcuts": "true" });
  #overview;
  #provider;
  #panes;
  #unfolded = 0;
  #toolbar;
  #timeline;
  #diagram;
  #source = new CodePane("source", (line, backward) => this.#runTo({ source: this.#state.source ?? "", line, backward }));
  #bytecode = new CodePane("bytecode", (pc, backward) => this.#runTo({ method: this.#state.method, pc, backward }));
  #explanation = element("div", { class: "jvm-words", "aria-live": "polite" });
  #output = element("pre");
  #status = element("div", { class: "jvm-status", role: "status" });
  /** @type {Bundle["methods"]} */
  #methods = {};
  /** @type {Bundle["sources"]} */
  #sources = {};
  #state;
  /** @type {Move[]} */
  #moves = [];
  #busy = false;
  /** @type {number | undefined} */
  #player;

  /**
   * @param {Overview} overview
   * @param {Bundle} opening
   * @param {Provider} provider
   */
  constructor(overview, opening, provider) {
    this.#overview = overview;
    this.#provider = provider;
    this.#panes = new Set(overview.panes);
    this.#state = this.#absorb(opening);
    this.#timeline = new Timeline(overview, (index) => this.go(index));
    this.#diagram = new Diagram(provider.unfolds ? () => this.#act("unfold", false) : null);
    this.#toolbar = new Toolbar(
      overview,
      (action, backward) => this.#act(action, backward),
      (index) => this.go(index),
      (name, shown) => this.#choose(name, shown),
    );

    const { labels, notices, lang } = overview;
    this.root.lang = lang;
    this.root.setAttribute("aria-label", labels["ui.title"]);
    this.root.dataset.theme = overview.theme === "auto" ? hostTheme() : overview.theme;
    this.root.append(...notices.map((notice) => element("p", { class: "jvm-notice" }, notice)));
    if (overview.length === 0) return;

    const words = pane("explanation", labels["pane.explanation"], this.#explanation);
    const panels = element(
      "div",
      { class: "jvm-panels" },
      element("div", { class: "jvm-code" }, this.#source.root, this.#bytecode.root),
      element("div", { class: "jvm-story" }, words, pane("output", labels["pane.output"], this.#output)),
      this.#diagram.root,
    );
    this.root.append(this.#toolbar.root, this.#timeline.root, this.#status, panels);
    new ResizeObserver(() => (this.#output.scrollTop = this.#output.scrollHeight)).observe(this.#output);
    this.root.addEventListener("keydown", (event) => this.#press(event));
    this.root.addEventListener("pointerdown", (event) => {
      if (!this.#toolbar.menu.contains(/** @type {Node} */ (event.target))) this.#toolbar.menu.open = false;
    });
    this.#draw();
  }

  /** The index of the step on show. */
  get index() {
    return this.#state.index;
  }

  /**
   * Shows the step `index`. Moves that still wait are dropped, so that scrubbing never falls behind.
   * @param {number} index
   */
  go(index) {
    this.pause();
    this.#moves = [];
    this.#enqueue(() => this.#fetch(index));
  }

  pause() {
    window.clearInterval(this.#player);
    this.#player = undefined;
    this.#toolbar.showPlaying(false);
  }

  /** Takes the theme of the notebook or the system, unless one was chosen. */
  followHost() {
    if (this.#overview.theme === "auto") this.root.dataset.theme = hostTheme();
  }

  /** @param {KeyboardEvent} event */
  #press(event) {
    const target = /** @type {Element} */ (event.target);
    const action = KEYS[event.key];
    if (!action || event.ctrlKey || event.metaKey || event.altKey) return;
    if (target.matches("select, input[type=number]")) return;
    if (event.key === " " && target.matches("summary, input[type=checkbox]")) return;
    event.preventDefault();
    event.stopPropagation();
    this.#act(action, event.shiftKey);
  }

  /**
   * @param {import("./toolbar.js").Action} action
   * @param {boolean} backward
   */
  #act(action, backward) {
    const { first, last } = this.#overview;
    switch (action) {
      case "first":
      case "last":
        return this.go(action === "first" ? first : last);
      case "back":
      case "step":
        this.pause();
        return this.#enqueue(() => this.#fetch(this.index + (action === "step" ? 1 : -1)));
      case "over":
      case "out":
        this.pause();
        return this.#enqueue(async () => {
          const maxDepth = this.#state.depth - (action === "out" ? 1 : 0);
          return (await this.#fetch(this.index, { maxDepth, backward })) ?? this.#fetch(backward ? first : last);
        });
      case "play":
        return this.#player === undefined ? this.#play() : this.pause();
      case "theme":
        this.root.dataset.theme = this.root.dataset.theme === "dark" ? "light" : "dark";
        return;
      case "fullscreen":
        // A frame that embeds the page may forbid it.
        (document.fullscreenElement ? document.exitFullscreen() : this.root.requestFullscreen()).catch((error) => {
          this.#status.textContent = String(error);
        });
        return;
      case "unfold":
      case "refold":
        if (!this.#provider.unfolds) return;
        this.#unfolded = action === "unfold" ? Math.min(this.#unfolded + 1, MOST_UNFOLDINGS) : 0;
        this.#toolbar.refold.hidden = this.#unfolded === 0;
        return this.go(this.index);
    }
  }

  #play() {
    const { first, last } = this.#overview;
    if (this.index === last) this.go(first);
    let due = 0;
    // The timer is finer than any speed, so that a change of speed takes effect while playing.
    this.#player = window.setInterval(() => {
      if (this.#busy || performance.now() < due) return;
      due = performance.now() + this.#toolbar.interval;
      if (this.index === last || !this.root.isConnected) this.pause();
      else this.#enqueue(() => this.#fetch(this.index + 1));
    }, 10);
    this.#toolbar.showPlaying(true);
  }

  /**
   * Runs to a line or an instruction. If it does not run again in that direction, the other is searched.
   * @param {Query} query
   */
  #runTo(query) {
    this.pause();
    this.#enqueue(async () => {
      const found =
        (await this.#fetch(this.index, query)) ??
        (await this.#fetch(this.index, { ...query, backward: !query.backward }));
      const here = query.pc === this.#state.pc || query.line === this.#state.line;
      if (!found && !here) this.#status.textContent = this.#overview.labels["ui.never"];
      return found;
    });
  }

  /**
   * @param {string} name
   * @param {boolean} shown
   */
  #choose(name, shown) {
    if (shown) this.#panes.add(name);
    else this.#panes.delete(name);
    this.#diagram.shrink();
    this.#draw();
    this.go(this.index);
  }

  /** @param {Move} move */
  #enqueue(move) {
    if (this.#moves.length < MOST_QUEUED) this.#moves.push(move);
    if (!this.#busy) void this.#drain();
  }

  async #drain() {
    this.#busy = true;
    for (let move = this.#moves.shift(); move; move = this.#moves.shift()) {
      this.#status.textContent = "";
      try {
        this.#state = (await move()) ?? this.#state;
        this.#draw();
        this.#provider.shown?.(this.index);
      } catch (error) {
        this.pause();
        this.#status.textContent = String(error);
      }
    }
    this.#busy = false;
  }

  /**
   * @param {number} index
   * @param {Query} [seek]
   * @returns {Promise<State | undefined>}
   */
  async #fetch(index, seek) {
    const { first, last, labels } = this.#overview;
    const waiting = window.setTimeout(() => (this.#status.textContent = labels["ui.waiting"]), PATIENCE_MS);
    try {
      const bundle = await this.#provider.fetch({
        index: Math.max(first, Math.min(index, last)),
        seek,
        panes: [...this.#panes],
        unfolded: this.#unfolded,
        known: [...Object.keys(this.#methods), ...Object.keys(this.#sources)],
      });
      this.#status.textContent = "";
      return this.#absorb(bundle);
    } finally {
      window.clearTimeout(waiting);
    }
  }

  /** @param {Bundle} bundle */
  #absorb(bundle) {
    Object.assign(this.#methods, bundle.methods);
    Object.assign(this.#sources, bundle.sources);
    return bundle.states[0];
  }

  #draw() {
    const state = this.#state;
    const { length, ending, finalOutput, labels } = this.#overview;
    this.root.dataset.step = String(state.index);
    this.root.dataset.panes = [...this.#panes].join(" ");
    this.#toolbar.show(state.index);
    if (this.#moves.length === 0) this.#timeline.show(state.index);

    const source = state.source === null ? { title: labels["ui.no_source"], lines: [] } : this.#sources[state.source];
    const lines = () => source.lines.map((tokens, n) => ({ label: n + 1, line: null, tokens }));
    this.#source.show(state.source, [source.title], lines, state.line, null);
    const method = this.#methods[state.method];
    const instructions = () => method.rows.map((row) => ({ ...row, label: row.pc }));
    this.#bytecode.show(state.method, [method.title, method.limits], instructions, state.pc, state.line);

    const atEnd = state.index === length - 1;
    const notes = atEnd && ending ? [...state.notes, ending] : state.notes;
    this.#explanation.replaceChildren(element("p", {}, state.explanation), element("small", {}, notes.join(" ")));
    // The pane keeps the height of its longest text so far, so that the diagram beneath it seldom moves.
    this.#explanation.style.minHeight = `min(${this.#explanation.offsetHeight}px, 7em)`;
    this.#output.textContent = (atEnd ? finalOutput : state.output).replace(/\n$/, "");
    this.#output.scrollTop = this.#output.scrollHeight;
    this.#diagram.show(state.diagram);
  }
}
