// The viewer's controls, and the keys that do the same.
import { element, shape } from "./dom.js";

/** @typedef {"first" | "back" | "step" | "over" | "out" | "last" | "play" | "theme" | "fullscreen" | "unfold" | "refold"} Action */

/** @type {Record<string, Action>} Page Up and Page Down are what a presenter's clicker sends. */
export const KEYS = {
  Home: "first",
  ArrowLeft: "back",
  PageUp: "back",
  ArrowRight: "step",
  PageDown: "step",
  ArrowDown: "over",
  ArrowUp: "out",
  End: "last",
  " ": "play",
  t: "theme",
  f: "fullscreen",
  "+": "unfold",
  "-": "refold",
};

const ICONS = {
  first: "M4 3v10M12 3 7 8l5 5",
  back: "M13 8H3m4-4L3 8l4 4",
  step: "M3 8h10M9 4l4 4-4 4",
  over: "M2 10c1-7 10-7 12 0m1-4-1 4-4-1M8 12v1",
  out: "M8 11V2M4 6l4-4 4 4M8 14v.5",
  last: "M12 3v10M4 3l5 5-5 5",
  play: "M5 3v10l8-5z",
  pause: "M5 3v10M11 3v10",
  theme: "M8 2a6 6 0 1 0 .01 0M8 2v12M10 3v10M12 4.5v7",
  fullscreen: "M2 6V2h4M10 2h4v4M14 10v4h-4M6 14H2v-4",
  refold: "M4 2l4 4 4-4M4 14l4-4 4 4",
};

export class Toolbar {
  #labels;
  #act;
  #play;
  #position;
  #speed;

  /**
   * @param {Overview} overview
   * @param {(action: Action, backward: boolean) => void} act
   * @param {(index: number) => void} go
   * @param {(pane: string, shown: boolean) => void} choose
   */
  constructor(overview, act, go, choose) {
    const labels = (this.#labels = overview.labels);
    this.#act = act;
    this.#play = this.#button("play", "Space", true);
    this.refold = this.#button("refold", "−", true);
    this.refold.hidden = true;

    const speeds = [1, 2, 5, 20].map((speed) => element("option", { value: String(speed) }, `${speed}/s`));
    this.#speed = element("select", { title: labels["ui.speed"], "aria-label": labels["ui.speed"] }, ...speeds);
    this.#speed.value = "2";

    this.#position = element("input", { type: "number", "aria-label": labels["ui.position"] });
    this.#position.style.width = `${String(overview.last).length + 2}ch`;
    this.#position.addEventListener("change", () => go(Math.round(this.#position.valueAsNumber) || 0));

    const choices = overview.offered.map((name) => {
      const box = element("input", { type: "checkbox", name });
      box.checked = overview.panes.includes(name);
      box.addEventListener("change", () => choose(name, box.checked));
      return element("label", {}, box, labels[`pane.${name}`]);
    });
    const menu = element("details", {}, element("summary", {}, labels["ui.panes"]), element("div", {}, ...choices));

    this.root = element(
      "div",
      { class: "jvm-toolbar", role: "toolbar" },
      this.#button("first", "Home"),
      this.#button("back", "←", true),
      this.#button("step", "→", true),
      this.#button("over", "↓", true),
      this.#button("out", "↑", true),
      this.#button("last", "End"),
      this.#play,
      this.#speed,
      element("span", { class: "jvm-position" }, this.#position, `/ ${(overview.length - 1).toLocaleString("en")}`),
      this.refold,
      menu,
      this.#button("theme", "T"),
      this.#button("fullscreen", "F"),
    );
    this.menu = menu;
  }

  /** The time from step to step while playing, in milliseconds. */
  get interval() {
    return 1000 / Number(this.#speed.value);
  }

  /** @param {number} index */
  show(index) {
    this.#position.valueAsNumber = index;
  }

  /** @param {boolean} playing */
  showPlaying(playing) {
    const name = playing ? "pause" : "play";
    this.#play.replaceChildren(icon(name), this.#labels[`ui.${name}`]);
  }

  /**
   * @param {Action & keyof ICONS} action
   * @param {string} key
   */
  #button(action, key, labelled = false) {
    const label = this.#labels[`ui.${action}`];
    const attributes = { type: "button", "data-action": action, title: `${label} (${key})` };
    const button = element("button", attributes, icon(action), labelled ? label : "");
    button.addEventListener("click", (event) => this.#act(action, event.shiftKey));
    return button;
  }
}

/** @param {keyof ICONS} name */
function icon(name) {
  return shape("svg", { viewBox: "0 0 16 16", "aria-hidden": "true" }, shape("path", { d: ICONS[name] }));
}
