// The timeline: call depth over the run, coloured by thread, with marks for throws and collections. It is the scrubber.
import { element, shape } from "./dom.js";

export class Timeline {
  #slider;
  #cursor = element("div", { class: "jvm-playhead" });
  #overview;

  /**
   * @param {Overview} overview
   * @param {(index: number) => void} go
   */
  constructor(overview, go) {
    const { first, last, timeline, labels } = (this.#overview = overview);
    const deepest = timeline.depth.reduce((a, b) => Math.max(a, b), 1);
    const range = { type: "range", min: String(first), max: String(last), "aria-label": labels["pane.timeline"] };
    this.#slider = element("input", range);
    this.#slider.addEventListener("input", () => go(this.#slider.valueAsNumber));
    const track = element("div", { class: "jvm-track" }, depthChart(timeline, deepest), this.#cursor, this.#slider);
    const legend = element("div", { class: "jvm-legend" }, `${labels["ui.depth"]} ≤ ${deepest.toLocaleString("en")}`);

    for (const kind of /** @type {const} */ (["throws", "collections"])) {
      const name = labels[`ui.${kind}`];
      for (const index of timeline[kind]) {
        const mark = element("button", { class: `jvm-mark jvm-${kind}`, title: `${name} · ${index}`, tabindex: "-1" });
        mark.style.left = this.#position(index);
        mark.addEventListener("click", () => go(index));
        track.append(mark);
      }
      if (timeline[kind].length > 0) legend.append(element("span", { class: `jvm-${kind}` }, name));
    }
    this.root = element("div", { class: "jvm-timeline in-timeline" }, track, legend);
  }

  /** @param {number} index */
  show(index) {
    this.#slider.valueAsNumber = index;
    this.#cursor.style.left = this.#position(index);
  }

  /** @param {number} index */
  #position(index) {
    const { first, last } = this.#overview;
    return `${(100 * (index - first + 0.5)) / (last - first + 1)}%`;
  }
}

/**
 * @param {TimelineData} timeline
 * @param {number} deepest
 */
function depthChart({ depth, thread }, deepest) {
  /** @type {Map<number, string>} */
  const outlines = new Map();
  depth.forEach((frames, x) => {
    const height = Math.max(frames / deepest, 0.06);
    outlines.set(thread[x], `${outlines.get(thread[x]) ?? ""}M${x} 1v${-height}h1V1z`);
  });
  const paths = [...outlines.values()].map((d, n) =>
    shape("path", { d, fill: n === 0 ? "var(--accent)" : `var(--hue${1 + (n % 6)})` }),
  );
  return shape("svg", { viewBox: `0 0 ${depth.length} 1`, preserveAspectRatio: "none" }, ...paths);
}
