// The class-file inspector: a tree of items, what the selected one means, and its bytes.
import { element, hostTheme } from "../view/static/dom.js";

/**
 * @typedef {[number, number]} Span The offset of the first byte, and that after the last.
 * @typedef {{label: string, note: string, span: Span, text: string, children?: Item[], graph?: string}} Item
 * @typedef {{title: string, bytes: string, items: Item[], style: string}} ClassModel
 */

const ROW_HEIGHT = 20;
const ROW_BYTES = 16;
const ROWS_DRAWN = 12;

/** @param {number} value @param {number} digits */
const hex = (value, digits) => value.toString(16).toUpperCase().padStart(digits, "0");

/** The file's bytes. Only the rows in view exist, so a large file costs no more than a small one. */
class HexView {
  #rows = element("div", { class: "rows" });
  #scroller = element("div", { class: "hex" }, this.#rows);
  #caption = element("div", { class: "caption" });
  root = element("div", {}, this.#caption, this.#scroller);
  /** @type {Span} */
  #marked = [0, 0];
  #bytes;

  /** @param {Uint8Array} bytes @param {(offset: number) => void} choose */
  constructor(bytes, choose) {
    this.#bytes = bytes;
    this.#rows.style.height = `${Math.ceil(bytes.length / ROW_BYTES) * ROW_HEIGHT}px`;
    this.#scroller.addEventListener("scroll", () => this.#draw());
    this.#scroller.addEventListener("click", ({ target }) => {
      const at = /** @type {HTMLElement} */ (target).dataset.at;
      if (at) choose(Number(at));
    });
  }

  /** @param {Span} span */
  mark(span) {
    const [start, end] = (this.#marked = span);
    const size = `${end - start} of ${this.#bytes.length} bytes`;
    this.#caption.textContent = `${size}, at offset 0x${hex(start, 4)}. Click a byte to see what it belongs to.`;
    const top = Math.floor(start / ROW_BYTES) * ROW_HEIGHT;
    const { scrollTop, clientHeight } = this.#scroller;
    if (top < scrollTop || top > scrollTop + clientHeight - 2 * ROW_HEIGHT) this.#scroller.scrollTop = top - ROW_HEIGHT;
    this.#draw();
  }

  #draw() {
    const first = Math.floor(this.#scroller.scrollTop / ROW_HEIGHT);
    const starts = Array.from({ length: ROWS_DRAWN }, (_, row) => (first + row) * ROW_BYTES);
    this.#rows.style.paddingTop = `${first * ROW_HEIGHT}px`;
    this.#rows.replaceChildren(...starts.filter((start) => start < this.#bytes.length).map((start) => this.#row(start)));
  }

  /** @param {number} start */
  #row(start) {
    /** @param {string} kind @param {(byte: number) => string} show */
    const cells = (kind, show) =>
      Array.from({ length: ROW_BYTES }, (_, column) => {
        const at = start + column;
        if (at >= this.#bytes.length) return element("span", { class: kind }, " ");
        const marked = this.#marked[0] <= at && at < this.#marked[1] ? " marked" : "";
        return element("span", { class: kind + marked, "data-at": String(at) }, show(this.#bytes[at]));
      });
    const chars = cells("char", (byte) => (byte >= 32 && byte < 127 ? String.fromCharCode(byte) : "·"));
    const offset = element("span", { class: "offset" }, hex(start, this.#bytes.length > 0x10000 ? 5 : 4));
    return element("div", {}, offset, ...cells("byte", (byte) => hex(byte, 2)), ...chars);
  }
}

/** An item with its line in the tree. Its children are made when they are first wanted. */
class Branch {
  #group = element("div", { role: "group", hidden: "" });
  /** @type {Branch[] | undefined} */
  #children;

  /** @param {Item} item @param {Branch | undefined} parent @param {(branch: Branch) => void} choose */
  constructor(item, parent, choose) {
    this.item = item;
    this.parent = parent;
    this.choose = choose;
    /** @type {number} */
    this.depth = parent ? parent.depth + 1 : 0;
    const twist = element("span", { class: "twist" });
    const note = item.note.replace("  // ", " ");
    const words = [element("span", { class: "label" }, item.label), " ", element("span", { class: "note" }, note)];
    const attributes = { class: "line", role: "treeitem", "aria-level": String(this.depth + 1), title: note };
    this.line = element("div", { ...attributes, style: `--depth: ${this.depth}` }, twist, ...words);
    this.root = element("div", {}, this.line, this.#group);
    this.isOpen = false;
    this.line.addEventListener("click", ({ target }) => {
      this.isOpen = target === twist || this.line.ariaSelected === "true" ? !this.isOpen : this.isOpen || !parent;
      choose(this);
    });
  }

  /** @returns {Branch[]} */
  get children() {
    if (!this.#children) {
      this.#children = (this.item.children ?? []).map((child) => new Branch(child, this, this.choose));
      for (const child of this.#children) this.#group.append(child.root);
    }
    return this.#children;
  }

  get isOpen() {
    return !this.#group.hidden;
  }

  set isOpen(open) {
    if (!this.item.children) return;
    this.#group.hidden = !(open && this.children.length > 0);
    this.line.ariaExpanded = String(open);
  }

  /** @returns {Branch[]} This one, and those that can be seen below it. */
  get visible() {
    return [this, ...(this.isOpen ? this.children.flatMap((child) => child.visible) : [])];
  }
}

class Inspector {
  #tree = element("div", { class: "tree", role: "tree", tabindex: "0", "aria-label": "Class file" });
  #detail = element("div", { class: "detail" });
  #back = element("button", { disabled: "" }, "← Back");
  /** @type {Branch[]} */
  #history = [];
  #hex;
  #parts;

  /** @param {ClassModel} model */
  constructor(model) {
    const bytes = Uint8Array.from(atob(model.bytes), (char) => char.charCodeAt(0));
    this.#hex = new HexView(bytes, (offset) => this.#selectByte(offset));
    this.#parts = model.items.map((item) => new Branch(item, undefined, (branch) => this.#select(branch)));
    this.#tree.append(...this.#parts.map((part) => part.root));
    const header = element("header", {}, element("b", {}, model.title), this.#back);
    this.root = element("div", { class: "jvm-viewer" }, header, this.#tree, this.#detail, this.#hex.root);
    this.#back.addEventListener("click", () => this.#select(this.#history.splice(-2)[0]));
    this.#tree.addEventListener("keydown", (event) => this.#press(event));
    this.#detail.addEventListener("click", (event) => this.#follow(/** @type {Element} */ (event.target)));
  }

  /** Opens on the last method, which is most often `main`. */
  start() {
    this.#select(this.#part("Methods").children.at(-1) ?? this.#part("Class"));
  }

  /** @param {string} label */
  #part(label) {
    return this.#parts.find((part) => part.item.label === label) ?? this.#parts[0];
  }

  /** @param {Branch} branch */
  #select(branch) {
    if (branch !== this.#history.at(-1)) this.#history.push(branch);
    this.#back.disabled = this.#history.length < 2;
    this.#tree.querySelector("[aria-selected]")?.removeAttribute("aria-selected");
    branch.line.ariaSelected = "true";
    for (let above = branch.parent; above; above = above.parent) above.isOpen = true;
    // `scrollIntoView` would move the notebook too.
    const top = branch.line.offsetTop - this.#tree.scrollTop;
    if (top < 0 || top > this.#tree.clientHeight - ROW_HEIGHT) this.#tree.scrollTop += top - this.#tree.clientHeight / 2;
    const graph = element("div");
    graph.innerHTML = branch.item.graph ?? "";
    this.#detail.replaceChildren(linked(branch.item.text), graph);
    this.#detail.scrollTo(0, 0);
    this.#hex.mark(branch.item.span);
  }

  /** Selects the smallest item that holds this byte; in code, that is an instruction. @param {number} offset */
  #selectByte(offset) {
    const holds = (/** @type {number[]} */ [start, end]) => start <= offset && offset < end;
    const within = (/** @type {Branch[]} */ branches) => branches.find((branch) => holds(branch.item.span));
    for (let branch = within(this.#parts); branch; branch = within(branch.children)) {
      const graph = element("div");
      graph.innerHTML = branch.item.graph ?? "";
      const row = [...graph.querySelectorAll(".row")].map(spanOf).findIndex(holds);
      if (row < 0 && within(branch.children)) continue;
      this.#select(branch);
      if (row >= 0) this.#markRow(this.#detail.querySelectorAll(".row")[row]);
      return;
    }
  }

  /** @param {Element} row */
  #markRow(row) {
    this.#detail.querySelector(".marked")?.classList.remove("marked");
    row.classList.add("marked");
    const [pane, { top, bottom }] = [this.#detail.getBoundingClientRect(), row.getBoundingClientRect()];
    if (top < pane.top || bottom > pane.bottom) this.#detail.scrollTop += top - pane.top - pane.height / 2;
    this.#hex.mark(spanOf(row));
  }

  /** @param {Element} target */
  #follow(target) {
    const row = target.closest(".row");
    if (target.matches(".link")) {
      const constant = this.#part("Constant pool").children.find((branch) => branch.item.label === target.textContent);
      if (constant) this.#select(constant);
    } else if (row) {
      this.#markRow(row);
    }
  }

  /** @param {KeyboardEvent} event */
  #press(event) {
    const current = this.#history[this.#history.length - 1];
    const visible = this.#parts.flatMap((part) => part.visible);
    /** @type {Record<string, () => Branch | undefined>} */
    const moves = {
      ArrowDown: () => visible[visible.indexOf(current) + 1],
      ArrowUp: () => visible[visible.indexOf(current) - 1],
      ArrowRight: () => (current.isOpen ? current.children[0] : void (current.isOpen = true)),
      ArrowLeft: () => (current.isOpen ? void (current.isOpen = false) : current.parent),
    };
    if (!Object.hasOwn(moves, event.key)) return;
    event.preventDefault();
    event.stopPropagation();
    this.#select(moves[event.key]() ?? current);
  }
}

/** @param {Element} row @returns {Span} */
function spanOf(row) {
  const [start, end] = (row.getAttribute("data-span") ?? "").split(",").map(Number);
  return [start, end];
}

/** The text with each `#7` as a link, but not in comments: there it may be part of a string. @param {string} text */
function linked(text) {
  const block = element("pre");
  for (const [piece] of text.matchAll(/\/\/.*|#[1-9]\d*|[^#/]+|[#/]/g)) {
    if (piece.startsWith("//")) block.append(element("span", { class: "comment" }, piece));
    else block.append(/^#\d/.test(piece) ? element("button", { class: "link" }, piece) : piece);
  }
  return block;
}

class InspectorElement extends HTMLElement {
  /** @type {Inspector | undefined} */
  #inspector;
  #themeChanges = new MutationObserver(() => this.#takeTheme());

  connectedCallback() {
    if (!this.#inspector) {
      /** @type {ClassModel} */
      const model = JSON.parse(this.dataset.model ?? "");
      this.#inspector = new Inspector(model);
      this.attachShadow({ mode: "open" }).append(element("style", {}, model.style), this.#inspector.root);
      // Otherwise JupyterLab takes the arrow keys for moving between cells.
      this.dataset.lmSuppressShortcuts = "true";
      this.#inspector.start();
    }
    this.#takeTheme();
    this.#themeChanges.observe(document.body, { attributes: true });
  }

  disconnectedCallback() {
    this.#themeChanges.disconnect();
  }

  #takeTheme() {
    this.#inspector?.root.setAttribute("data-theme", hostTheme());
  }
}

if (!customElements.get("jvmlab-inspector")) customElements.define("jvmlab-inspector", InspectorElement);
