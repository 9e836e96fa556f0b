// Building blocks. Text only ever enters the page as text nodes, never as markup.

const byId = (id) => document.getElementById(id);
const thousands = new Intl.NumberFormat("en").format;
const counted = (number, noun) => `${thousands(number)} ${noun}${number === 1 ? "" : "s"}`;
const capitalised = (text) => text.charAt(0).toUpperCase() + text.slice(1);
const joined = (...parts) => parts.filter(Boolean).join(" · ");

/** `h("p.small", {title: "x"}, "text", child)`. The attributes are optional; empty children drop out. */
function h(selector, ...content) {
  const [tag, ...classes] = selector.split(".");
  return filled(document.createElement(tag), classes, content);
}

/** As `h`, for SVG. */
function s(selector, ...content) {
  const [tag, ...classes] = selector.split(".");
  return filled(document.createElementNS("http://www.w3.org/2000/svg", tag), classes, content);
}

function filled(node, classes, content) {
  node.classList.add(...classes.filter(Boolean));
  const attributes = content[0]?.constructor === Object ? content.shift() : {};
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") node.addEventListener(name, value);
    else node.setAttribute(name, value);
  }
  for (const child of content.flat(Infinity)) if (child) node.append(child);
  return node;
}

const fillers = new WeakMap();

/** A disclosure whose body is built when it first opens. */
function lazyDetails(selector, summary, body) {
  const details = h(`details.${selector}`, { toggle: () => details.open && reveal(details) }, summary);
  fillers.set(details, body);
  return details;
}

/** Opens at once; the toggle event would come too late for printing. */
function reveal(details) {
  const body = fillers.get(details);
  fillers.delete(details);
  if (body) details.append(body());
  details.open = true;
}

const pagers = new WeakMap();
const MORE_AT_ONCE = 200;

/** Puts the first items into `parent`, and returns a button for the rest. */
function paged(parent, items, first, build) {
  let shown = 0;
  const show = (number) => {
    const nodes = items.slice(shown, shown + number).map(build);
    nodes.forEach((node) => parent.append(node));
    shown += nodes.length;
    button.hidden = shown === items.length;
    button.textContent = `Show ${thousands(items.length - shown)} more`;
    return nodes;
  };
  const onward = () => show(MORE_AT_ONCE)[0].querySelector("summary, button")?.focus();
  const button = h("button.link.more", { type: "button", click: onward });
  pagers.set(button, show);
  // A button that hides only a row or two is not worth its place.
  show(items.length <= first + 2 ? items.length : first);
  return button;
}

function showAll(button) {
  pagers.get(button)(Infinity);
}

/** Text with a button that copies it. */
function pasteable(text) {
  const lines = h("pre", text);
  const copy = async ({ target }) => {
    getSelection().selectAllChildren(lines);
    const copied = await navigator.clipboard?.writeText(text).then(() => true, () => false);
    target.textContent = copied ? "Copied" : "Selected";
  };
  return h("div.pasteable", lines, h("button.link", { type: "button", click: copy }, "Copy"));
}

function groupBy(items, keyOf) {
  const groups = new Map();
  for (const item of items) {
    const key = keyOf(item);
    if (groups.has(key)) groups.get(key).push(item);
    else groups.set(key, [item]);
  }
  return groups;
}
