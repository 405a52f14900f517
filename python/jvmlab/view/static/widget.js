// The viewer in a notebook: its steps come from the kernel, as messages.
import { Viewer } from "./viewer.js";

/** @param {{model: WidgetModel, el: HTMLElement}} widget */
function render({ model, el }) {
  /** @type {Map<string, {resolve: (bundle: Bundle) => void, reject: (error: string) => void}>} */
  const pending = new Map();
  // Every view of a widget hears every reply, and knows its own by this.
  const prefix = Math.random().toString(36);
  let sent = 0;

  /** @type {Provider} */
  const kernel = {
    unfolds: true,
    fetch: (request) =>
      new Promise((resolve, reject) => {
        const id = `${prefix} ${sent++}`;
        pending.set(id, { resolve, reject });
        model.send({ id, ...request });
      }),
    shown(index) {
      model.set("step", index);
      model.save_changes();
    },
  };

  const { overview, bundle } = model.get("_opening");
  const viewer = new Viewer(overview, bundle, kernel);

  /** @param {{id: string, bundle: Bundle, error?: string}} reply */
  const receive = ({ id, bundle, error }) => {
    if (error) pending.get(id)?.reject(error);
    else pending.get(id)?.resolve(bundle);
    pending.delete(id);
  };
  const follow = () => {
    if (overview.length > 0 && model.get("step") !== viewer.index) viewer.go(model.get("step"));
  };
  model.on("msg:custom", receive);
  model.on("change:step", follow);
  const themes = new MutationObserver(() => viewer.followHost());
  themes.observe(document.body, { attributeFilter: ["data-jp-theme-light", "data-vscode-theme-kind"] });
  el.append(viewer.root);
  follow();

  return () => {
    viewer.pause();
    themes.disconnect();
    model.off("msg:custom", receive);
    model.off("change:step", follow);
  };
}

export default { render };
