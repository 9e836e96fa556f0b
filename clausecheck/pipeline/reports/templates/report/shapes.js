// The pieces of a plan, and the still plans made of them. Points are flat lists: x, y, x, y.

const polyline = (points) => `M${points.join(" ")}`;
const outlineOf = (element) => element.rings.map((ring) => `${polyline(ring)}Z`).join("");

function boxOf(pointLists) {
  let [left, top, right, bottom] = [Infinity, Infinity, -Infinity, -Infinity];
  for (const points of pointLists) {
    for (let i = 0; i < points.length; i += 2) {
      left = Math.min(left, points[i]);
      right = Math.max(right, points[i]);
      top = Math.min(top, points[i + 1]);
      bottom = Math.max(bottom, points[i + 1]);
    }
  }
  return { x: (left + right) / 2, y: (top + bottom) / 2, width: right - left, height: bottom - top };
}

/** Slabs and car parks may reach far beyond the building, so a plan is not fitted to them unless need be. */
function storeyBox(storey) {
  const fabric = storey.drawn.filter(({ layer, kind, checked }) => layer !== "slab" && (checked || kind !== "parking space"));
  return boxOf((fabric.length ? fabric : storey.drawn).flatMap((element) => element.rings));
}

/** The widest stretch of the outline along a horizontal line. */
function widestSpan(rings, y) {
  const crossings = [];
  for (const ring of rings) {
    for (let i = 0; i < ring.length; i += 2) {
      const [x1, y1, x2, y2] = [0, 1, 2, 3].map((offset) => ring[(i + offset) % ring.length]);
      if (y1 > y !== y2 > y) crossings.push(x1 + ((y - y1) / (y2 - y1)) * (x2 - x1));
    }
  }
  crossings.sort((a, b) => a - b);
  let widest = { width: 0 };
  for (let i = 1; i < crossings.length; i += 2) {
    const width = crossings[i] - crossings[i - 1];
    if (width > widest.width) widest = { x: crossings[i] - width / 2, y, width };
  }
  return widest;
}

/** A point inside the element, with the room that a label has there. */
function anchorOf(element) {
  if (!element.anchor) {
    const box = boxOf(element.rings);
    const spans = [0, -0.2, 0.2, -0.4, 0.4].map((share) => widestSpan(element.rings, box.y + share * box.height));
    element.anchor = { ...box, ...spans.reduce((best, span) => (span.width > 1.5 * best.width ? span : best)) };
  }
  return element.anchor;
}

function marker(outcome) {
  const failed = outcome === "fail";
  return s(
    `g.marker.${outcome}`,
    s("path.plate", { d: failed ? "M-7-7H7V7H-7Z" : "M0-9L9 0L0 9L-9 0Z" }),
    s("path.sign", { d: failed ? "M-3-3L3 3M3-3L-3 3" : "M0-4V1M0 4V4.01" }),
  );
}

function sketchShape({ shape, points }) {
  const [x, y, ...rest] = points;
  if (shape === "circle") return s("circle.sketch.area", { cx: x, cy: y, r: Math.hypot(rest[0] - x, rest[1] - y) });
  if (shape === "area") return s("path.sketch.area", { d: `${polyline(points)}Z` });
  const ends = `M${x} ${y}h0M${points.slice(-2).join(" ")}h0`;
  return s("g", s("path.sketch", { d: polyline(points) }), s("path.sketch.ends", { d: ends }));
}

/** Where the finding's readings were taken, in plan. */
function sketchesOf({ element, account }) {
  return element.sketches.filter(
    ({ measure, shape }) => shape !== "section" && account.checks.some((check) => check.measure === measure),
  );
}

const LETTER_WIDTH = 5.8;
const LABEL_HEIGHT = 13;
const MOST_REVIEW_MARKERS = 40; // In view at once; more would bury the plan, so they wait for a closer look.

const STAIR_SURROUND = 400; // Millimetres; a name any nearer would lie over the treads.

const isNear = ({ x, y }, box) =>
  Math.abs(x - box.x) < box.width / 2 + STAIR_SURROUND && Math.abs(y - box.y) < box.height / 2 + STAIR_SURROUND;

function onScreen(element, view) {
  const { x, y } = anchorOf(element);
  return [view.left + x * view.scale, view.top + y * view.scale];
}

function isInView(element, view) {
  const [left, top] = onScreen(element, view);
  return left > 0 && left < view.width && top > 0 && top < view.height;
}

/** Names and markers, which keep their size on the screen. `place(view)` moves them to a view. */
function annotations(storey, outcomes) {
  const stairs = storey.drawn.filter(({ layer }) => layer === "stair").map(({ rings }) => boxOf(rings));
  const rooms = storey.drawn.filter(
    (element) => element.layer === "room" && !stairs.some((box) => isNear(anchorOf(element), box)),
  );
  const labels = rooms.map((element) => ({ element, node: s("text.label") }));
  const markers = ["review", "fail"].flatMap((outcome) =>
    storey.drawn
      .filter((element) => outcomes.get(element) === outcome)
      .map((element) => ({ element, outcome, node: marker(outcome) })),
  );
  const move = ({ element, node }, view, lift, size = 1) => {
    const [left, top] = onScreen(element, view);
    node.setAttribute("transform", `translate(${left} ${top - lift}) scale(${size})`);
  };
  const place = (view) => {
    const reviews = markers.filter(({ element, outcome }) => outcome === "review" && isInView(element, view));
    const isShown = (outcome) => outcome === "fail" || (outcome === "review" && reviews.length <= MOST_REVIEW_MARKERS);
    for (const label of labels) {
      const { name, mark } = label.element;
      const { width, height } = anchorOf(label.element);
      const marked = isShown(outcomes.get(label.element));
      const tall = height * view.scale > LABEL_HEIGHT * (marked ? 3 : 1);
      const fits = (text) => tall && text.length * LETTER_WIDTH < width * view.scale - 4;
      label.node.textContent = [name, mark].find(fits) ?? "";
      move(label, view, marked ? -LABEL_HEIGHT - 3 : 0);
    }
    const size = Math.max(0.7, Math.min(1, view.scale * 60));
    markers.forEach((each) => move(each, view, 0, isShown(each.outcome) ? size : 0));
  };
  return { markers, place, node: s("g", [...labels, ...markers].map(({ node }) => node)) };
}

function fitted(box, width, height, margin) {
  const scale = Math.min((width - 2 * margin) / (box.width || 1), (height - 2 * margin) / (box.height || 1));
  return { width, height, scale, left: width / 2 - box.x * scale, top: height / 2 - box.y * scale };
}

const transformOf = (view) => `translate(${view.left} ${view.top}) scale(${view.scale})`;

const STILL_MARGIN = 10;

/** A plan to look at or print. Its unmarked elements are merged, since a report may hold many. */
function stillPlan(storey, outcomes, sketches, room) {
  const box = storeyBox(storey);
  const { scale } = fitted(box, room.width, room.height, STILL_MARGIN);
  const [width, height] = [box.width, box.height].map((side) => Math.ceil(side * scale) + 2 * STILL_MARGIN);
  const view = fitted(box, width, height, STILL_MARGIN);
  const notes = annotations(storey, outcomes);
  notes.place(view);
  const style = (element) => `${element.layer}.${outcomes.get(element) ?? ""}`;
  const shapes = [...groupBy(storey.drawn, style)].map(([classes, members]) =>
    s(`path.${classes}`, { d: members.map(outlineOf).join("") }),
  );
  const world = s("g.world", { transform: transformOf(view) }, shapes, sketches.map(sketchShape));
  const attributes = { width, viewBox: `0 0 ${width} ${height}`, role: "img", "aria-label": `Plan of ${storey.name}` };
  return s("svg.plan", attributes, world, notes.node);
}
