// A pane of source or bytecode, in which one row is marked and any row can be picked.
import { element, pane } from "./dom.js";

/** @typedef {{label: number, line: number | null, tokens: Tokens}} CodeRow */

export class CodePane {
  #title = element("div", { class: "jvm-titles" });
  #list = element("div", { class: "jvm-rows", tabindex: "0" });
  /** @type {{row: CodeRow, node: HTMLElement}[]} */
  #rows = [];
  /** @type {string | null | undefined} */
  #key;
  #cursor = 0;

  /**
   * @param {string} name
   * @param {(label: number, backward: boolean) => void} pick
   */
  constructor(name, pick) {
    this.root = pane(name, this.#title, this.#list);
    this.#list.addEventListener("click", (event) => {
      const picked = this.#rows.find(({ node }) => node.contains(/** @type {Node} */ (event.target)));
      if (picked && window.getSelection()?.isCollapsed) pick(picked.row.label, event.shiftKey);
    });
    this.#list.addEventListener("keydown", (event) => {
      // After a click the arrows still step; they move the cursor only for someone who came here by keyboard.
      if (!this.#list.classList.contains("jvm-browsing") || this.#rows.length === 0) return;
      if (event.key === "Enter") pick(this.#rows[this.#cursor].row.label, event.shiftKey);
      else if (event.key === "ArrowUp") this.#moveCursor(this.#cursor - 1);
      else if (event.key === "ArrowDown") this.#moveCursor(this.#cursor + 1);
      else return;
      event.preventDefault();
      event.stopPropagation();
    });
    this.#list.addEventListener("keyup", (event) => {
      if (event.key === "Tab") this.#list.classList.add("jvm-browsing");
    });
    this.#list.addEventListener("blur", () => this.#list.classList.remove("jvm-browsing"));
    new ResizeObserver(() => this.#moveCursor(this.#cursor)).observe(this.#list);
  }

  /**
   * Marks the row `label`, and shades the others of the source line `line`. `rows` is called only for a new `key`.
   * @param {string | null} key
   * @param {string[]} titles those after the first are left out if there is no room
   * @param {() => CodeRow[]} rows
   * @param {number | null} label
   * @param {number | null} line
   */
  show(key, titles, rows, label, line) {
    if (key !== this.#key) {
      this.#key = key;
      this.#title.replaceChildren(...titles.map((title) => element("span", {}, title)));
      this.#rows = rows().map((row) => ({ row, node: rowElement(row) }));
      this.#list.replaceChildren();
      for (const { node } of this.#rows) this.#list.append(node);
    }
    for (const { row, node } of this.#rows) {
      node.classList.toggle("jvm-here", row.label === label);
      node.classList.toggle("jvm-near", line !== null && row.line === line);
    }
    this.#moveCursor(this.#rows.findIndex(({ row }) => row.label === label));
  }

  /** @param {number} position */
  #moveCursor(position) {
    this.#list.querySelector(".jvm-cursor")?.classList.remove("jvm-cursor");
    this.#cursor = Math.max(0, Math.min(position, this.#rows.length - 1));
    const node = this.#rows[this.#cursor]?.node;
    if (!node) return;
    node.classList.add("jvm-cursor");
    // Not scrollIntoView, which would scroll the notebook too.
    const { scrollTop, clientHeight } = this.#list;
    const top = node.offsetTop - scrollTop;
    if (top < 16 || top + node.offsetHeight > clientHeight - 16) {
      const above = this.#rows.find((other) => other.node.offsetTop >= node.offsetTop - clientHeight / 2 + 10);
      this.#list.scrollTop = (above?.node ?? node).offsetTop;
    }
  }
}

/** @param {CodeRow} row */
function rowElement(row) {
  const plain = row.tokens.map(([, text]) => text).join("");
  const code = element("span", { class: "jvm-text" });
  for (const [style, text] of row.tokens) code.append(style ? element("span", { class: `jvm-${style}` }, text) : text);
  // A long line wraps beneath its own indentation.
  code.style.setProperty("--hang", `${Math.min(plain.length - plain.trimStart().length, 20) + 4}ch`);
  return element("div", { class: "jvm-row" }, element("span", { class: "jvm-label" }, String(row.label)), code);
}
