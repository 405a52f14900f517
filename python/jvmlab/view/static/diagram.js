// Shows the diagram that Python has drawn, and lights up an object with all the references to it under the pointer.
import { element, shape } from "./dom.js";

export class Diagram {
  #picture = shape("svg", { class: "jvm-diagram", role: "img" });
  root = element("div", { class: "jvm-memory" }, this.#picture);

  /** @param {(() => void) | null} unfold */
  constructor(unfold) {
    this.#picture.addEventListener("pointerover", (event) => this.#light(/** @type {Element} */ (event.target)));
    this.#picture.addEventListener("pointerleave", () => this.#light(this.#picture));
    if (unfold) {
      this.root.classList.add("jvm-unfolds");
      this.#picture.addEventListener("click", (event) => {
        if (/** @type {Element} */ (event.target).closest(".fold")) unfold();
      });
    }
  }

  /** @param {State["diagram"]} diagram */
  show({ markup, width, height }) {
    // The pane only grows, so that what follows it in a notebook does not jump at every step.
    this.root.style.minHeight = `${Math.min(this.root.offsetHeight, 520)}px`;
    // The one place where markup is trusted: drawing.py has escaped all the text in it.
    this.#picture.innerHTML = markup;
    this.#picture.setAttribute("viewBox", `0 0 ${width} ${height}`);
    // A narrow diagram, such as a single frame, is enlarged, but not to the whole width.
    this.#picture.style.width = `${Math.min(100, width / 7.6)}%`;
  }

  /** Gives back the room that earlier, taller diagrams took. */
  shrink() {
    this.root.style.minHeight = "";
    this.#picture.replaceChildren();
    this.#picture.setAttribute("viewBox", "0 0 900 1");
  }

  /** @param {Element} under */
  #light(under) {
    const target = under.closest("[data-target]")?.getAttribute("data-target");
    this.#picture.classList.toggle("jvm-pointing", Boolean(target));
    for (const part of this.#picture.querySelectorAll("[data-target]")) {
      part.classList.toggle("jvm-lit", part.getAttribute("data-target") === target);
    }
  }
}
