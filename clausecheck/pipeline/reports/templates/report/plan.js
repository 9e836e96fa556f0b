// The plan beside the findings: one storey at a time, with pan, zoom and picking.

const ZOOM_STEP = 1.5;
const PAN_STEP = 60;
const DRAG_THRESHOLD = 4;
const SCALES = { least: 0.0002, greatest: 1 };
const FEW_HALOS = 3;
const NEAR_VIEW = 14000; // The millimetres shown around a single element.
const ROUTE_MEASURE = "space.travel_distance";

const OVERLAYS = {
  routes: (sketch) => sketch.measure === ROUTE_MEASURE,
  circles: (sketch) => sketch.shape === "circle",
};

class Plan {
  #svg = byId("plan");
  #world = s("g.world");
  #sketches = s("g");
  #scaleBar = s("g.scale-bar");
  #elementOf = new WeakMap();
  #outcomes = new Map();
  #findings = [];
  #picked = null;
  #pointers = new Map();
  #dragged = 0;
  #moved = false;
  #storey;
  #notes;
  #view;
  #onPick;

  /** `onPick(element)` is called on a click, with null for the empty background. */
  constructor(onPick) {
    this.#onPick = onPick;
    this.storeys = storeys.filter((storey) => storey.drawn.length);
    if (!this.storeys.length) return;
    const depths = this.storeys.map(storeyBox).map(({ width, height }) => height / (width || 1));
    byId("plans").style.setProperty("--depth", Math.max(...depths));
    byId("plans").hidden = false;
    for (const storey of this.storeys) {
      const click = () => this.show(storey);
      byId("storey-tabs").append((storey.tab = h("button", { type: "button", click }, storey.name, h("span"))));
    }
    for (const [id, belongs] of Object.entries(OVERLAYS)) {
      byId(id).parentNode.hidden = !elements.some((element) => element.sketches.some(belongs));
      byId(id).addEventListener("change", () => this.#drawSketches());
    }
    this.#listen();
    const size = (storey) => storey.drawn.filter((element) => element.layer === "room").length;
    this.show(this.storeys.reduce((best, storey) => (size(storey) > size(best) ? storey : best)));
  }

  show(storey) {
    if (!storey?.drawn.length || storey === this.#storey) return;
    this.#storey = storey;
    this.storeys.forEach((each) => each.tab.setAttribute("aria-pressed", each === storey));
    this.#view = null;
    this.#draw();
  }

  /** Colours the elements by their worst outcomes, and outlines the `picked` one. */
  paint(outcomes, picked) {
    this.#outcomes = outcomes;
    this.#picked = picked;
    for (const storey of this.storeys) {
      const worst = ["fail", "review"].find((outcome) => storey.drawn.some((e) => outcomes.get(e) === outcome));
      storey.tab.lastChild.className = worst ? `badge ${worst}` : "";
    }
    this.#draw();
  }

  /** Outlines the findings' elements, and draws where their readings were taken. */
  highlight(findings) {
    this.#findings = findings;
    this.show(findings[0]?.element.storey);
    this.#drawSketches();
  }

  /** Outlines the elements alone, on whichever storey is shown. */
  outline(some) {
    this.#findings = some.map((element) => ({ element, account: { checks: [] } }));
    this.#drawSketches();
  }

  zoomTo(finding) {
    this.highlight([finding]);
    if (!finding.element.rings.length || finding.element.storey !== this.#storey) return;
    const box = boxOf([...finding.element.rings, ...sketchesOf(finding).map(({ points }) => points)]);
    this.#frame({ ...box, width: Math.max(box.width, NEAR_VIEW), height: Math.max(box.height, NEAR_VIEW / 2) });
    this.#moved = true;
  }

  #draw() {
    if (!this.#storey) return;
    const shapes = this.#storey.drawn.map((element) => {
      const outcome = this.#outcomes.get(element) ?? "";
      const title = s("title", joined(element.name, outcome));
      const shape = s(`path.${element.layer}.${outcome}`, { d: outlineOf(element), "data-guid": element.guid }, title);
      this.#elementOf.set(shape, element);
      return shape;
    });
    this.#notes = annotations(this.#storey, this.#outcomes);
    this.#notes.markers.forEach(({ node, element }) => this.#elementOf.set(node, element));
    this.#world.replaceChildren(s("g", shapes), this.#sketches);
    this.#svg.replaceChildren(this.#world, this.#notes.node, this.#scaleBar);
    this.#drawSketches();
    if (this.#view) this.#setView(this.#view);
    else this.#fit();
  }

  #drawSketches() {
    if (!this.#storey) return;
    const findings = this.#findings.filter(({ element }) => element.storey === this.#storey);
    const wanted = Object.entries(OVERLAYS).filter(([id]) => byId(id).checked);
    const overlaid = this.#storey.drawn
      .flatMap((element) => element.sketches)
      .filter((sketch) => wanted.some(([, belongs]) => belongs(sketch)));
    const outlined = [...findings.map(({ element }) => element), this.#picked];
    const halos = [...new Set(outlined)]
      .filter((element) => element?.storey === this.#storey)
      .map((element) => this.#halo(element));
    const sketches = [...new Set([...overlaid, ...findings.flatMap(sketchesOf)])].map(sketchShape);
    this.#sketches.replaceChildren(s(halos.length > FEW_HALOS ? "g.crowded" : "g", halos, sketches));
  }

  /** A solid element is drawn again over its halo, which leaves a glow around it. */
  #halo(element) {
    const d = outlineOf(element);
    const solid = element.layer !== "room" && element.layer !== "slab";
    const again = solid && s(`path.${element.layer}.${this.#outcomes.get(element) ?? ""}`, { d });
    return s("g.selected", { "data-selected": element.guid }, s("path.halo", { d }), again);
  }

  #fit() {
    this.#frame(storeyBox(this.#storey));
    this.#moved = false;
  }

  #frame(box) {
    const { width, height } = this.#svg.getBoundingClientRect();
    if (width && height) this.#setView(fitted(box, width, height, 28));
  }

  #setView(view) {
    this.#view = view;
    this.#world.setAttribute("transform", transformOf(view));
    this.#notes.place(view);
    const decade = 10 ** Math.floor(Math.log10(100 / view.scale));
    const length = [5, 2, 1].map((step) => step * decade).find((each) => each * view.scale <= 100);
    const bar = s("path", { d: `M12 10v4h${length * view.scale}v-4` });
    this.#scaleBar.replaceChildren(bar, s("text", { x: 18 + length * view.scale, y: 16 }, `${length / 1000} m`));
  }

  #pan(dx, dy) {
    this.#moved = true;
    this.#setView({ ...this.#view, left: this.#view.left + dx, top: this.#view.top + dy });
  }

  /** Zooms about a point of the window, or else about the plan's centre. */
  #zoom(factor, point) {
    const frame = this.#svg.getBoundingClientRect();
    const [x, y] = point ? [point.x - frame.left, point.y - frame.top] : [frame.width / 2, frame.height / 2];
    const { scale, left, top } = this.#view;
    const grown = Math.max(SCALES.least, Math.min(SCALES.greatest, scale * factor)) / scale;
    this.#moved = true;
    this.#setView({ ...this.#view, scale: scale * grown, left: x + (left - x) * grown, top: y + (top - y) * grown });
  }

  #step(direction) {
    const marked = this.#storey.drawn.filter((element) => isBreach(this.#outcomes.get(element)));
    const next = (Math.max(marked.indexOf(this.#picked), -(direction > 0)) + direction) % marked.length;
    if (marked.length) this.#onPick(marked.at(next));
  }

  #listen() {
    const keys = {
      ArrowLeft: () => this.#pan(PAN_STEP, 0),
      ArrowRight: () => this.#pan(-PAN_STEP, 0),
      ArrowUp: () => this.#pan(0, PAN_STEP),
      ArrowDown: () => this.#pan(0, -PAN_STEP),
      "+": () => this.#zoom(ZOOM_STEP),
      "=": () => this.#zoom(ZOOM_STEP),
      "-": () => this.#zoom(1 / ZOOM_STEP),
      0: () => this.#fit(),
      n: () => this.#step(1),
      p: () => this.#step(-1),
      Escape: () => this.#onPick(null),
    };
    byId("zoom-in").addEventListener("click", keys["+"]);
    byId("zoom-out").addEventListener("click", keys["-"]);
    byId("zoom-fit").addEventListener("click", keys[0]);
    this.#svg.addEventListener("keydown", (event) => {
      const action = keys[event.key] ?? keys[event.key.toLowerCase()];
      if (!action || event.ctrlKey || event.metaKey || event.altKey) return;
      event.preventDefault();
      action();
    });
    this.#svg.addEventListener("wheel", (event) => {
      event.preventDefault();
      this.#zoom(Math.exp(-Math.max(-100, Math.min(100, event.deltaY)) / 400), event);
    }, { passive: false });
    this.#svg.addEventListener("pointerdown", (event) => {
      this.#pointers.set(event.pointerId, event);
      this.#dragged = 0;
    });
    addEventListener("pointermove", (event) => this.#drag(event));
    for (const end of ["pointerup", "pointercancel"]) {
      addEventListener(end, (event) => this.#pointers.delete(event.pointerId));
    }
    this.#svg.addEventListener("click", ({ target }) => {
      const element = this.#elementOf.get(target.closest(".marker") ?? target);
      if (this.#dragged < DRAG_THRESHOLD) this.#onPick(element ?? null);
    });
    new ResizeObserver(() => this.#moved || this.#fit()).observe(this.#svg);
  }

  /** One pointer pans; two pinch. */
  #drag(event) {
    const before = this.#pointers.get(event.pointerId);
    if (!before) return;
    this.#pointers.set(event.pointerId, event);
    const distance = (a, b) => Math.hypot(a.x - b.x, a.y - b.y);
    const other = [...this.#pointers.values()].find((pointer) => pointer !== event);
    this.#dragged += distance(event, before);
    if (other) this.#zoom(distance(event, other) / (distance(before, other) || 1), other);
    else this.#pan(event.x - before.x, event.y - before.y);
  }
}
