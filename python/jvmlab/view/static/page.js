// The viewer in a saved page: its steps are in the page itself, compressed in chunks by page.py.
import { Viewer } from "./viewer.js";

/** @param {string} packed */
async function unpack(packed) {
  const bytes = Uint8Array.from(atob(packed), (c) => c.charCodeAt(0));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).json();
}

/**
 * What `Step.seek` does in the kernel, over the steps that the page holds.
 * @param {Place[]} places
 * @param {number} from
 * @param {Query} query
 */
function search(places, from, { backward, maxDepth, ...exact }) {
  const keys = /** @type {(keyof typeof exact)[]} */ (Object.keys(exact));
  const ahead = backward ? places.slice(0, from).reverse() : places.slice(from + 1);
  return ahead.find(
    (place) =>
      keys.every((key) => place[key] === exact[key]) &&
      (exact.line === undefined || startsLine(place)) &&
      (maxDepth === undefined || (place.thread === places[from].thread && place.depth <= maxDepth)),
  )?.index;
}

/** @param {Place} place */
function startsLine({ method, pc, line }) {
  const { rows } = methods[method];
  return rows[rows.findIndex((row) => row.pc === pc) - 1]?.line !== line;
}

/** @type {string[]} */
const [packedIndex, ...chunks] = JSON.parse(document.getElementById("trace")?.textContent ?? "");
/** @type {{overview: Overview, places: Place[], chunk: number} & Omit<Bundle, "states">} */
const { overview, places, chunk, methods, sources } = await unpack(packedIndex);
/** @type {{number: number, states: State[]}} */
let unpacked = { number: -1, states: [] };

/** @param {number | undefined} index */
async function bundleAt(index) {
  if (index === undefined || overview.length === 0) return { states: [], methods, sources };
  const offset = index - overview.first;
  const number = Math.floor(offset / chunk);
  if (unpacked.number !== number) unpacked = { number, states: await unpack(chunks[number]) };
  return { states: [unpacked.states[offset % chunk]], methods, sources };
}

// The diagrams were drawn when the page was saved, so a pane that was left out then cannot be chosen now.
const viewer = new Viewer({ ...overview, offered: overview.panes }, await bundleAt(overview.first), {
  unfolds: false,
  fetch: ({ index, seek }) => bundleAt(seek ? search(places, index - overview.first, seek) : index),
});
document.body.append(viewer.root);
viewer.root.focus();
