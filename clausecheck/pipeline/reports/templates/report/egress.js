// The egress sheet: schedules of occupants, exits and widths, and plans of the routes.

const ROUTE_PLAN = { width: 680, height: 380 };
const SCHEDULE_ROWS = 12;

const routesOf = (element) => element.sketches.filter(OVERLAYS.routes);

function scheduleTable({ title, columns, lines }, plan) {
  const counts = lines.some(({ occupants }) => occupants);
  const bases = [...new Set(lines.map(({ basis }) => basis).filter(Boolean))];
  const footnote = (basis) => basis && h("sup", { title: basis }, `(${bases.indexOf(basis) + 1})`);
  const cell = ({ provided, required, section, outcome, finding }) =>
    h(
      "td",
      h("b", inFirstUnit(provided)),
      " ",
      finding && verdictBadge(outcome),
      finding && h("span.remark", `${inFirstUnit(required)} · `, h("a", { href: addressOf({ id: finding }) }, section)),
    );
  const row = ({ element, occupants, basis, cells }) => {
    const locate = () => plan.zoomTo({ element, account: { checks: [{ measure: ROUTE_MEASURE }] } });
    const name = element.rings.length ? h("button.link", { type: "button", click: locate }, element.name) : element.name;
    const place = element.kind !== "storey" && joined(placeOf(element), markOf(element));
    return h("tr", h("td", name, h("span.remark", place)), counts && h("td", h("b", occupants), " ", footnote(basis)), cells.map(cell));
  };
  const body = h("tbody");
  const more = paged(body, lines, SCHEDULE_ROWS, row);
  const notes = bases.map((basis, place) => h("p.remark", `(${place + 1}) ${capitalised(basis)}`));
  const headings = [title, counts && "Occupants", ...columns].filter(Boolean);
  return h("div.schedule.scrolls", h("table", h("thead", h("tr", headings.map((text) => h("th", text)))), body), more, notes);
}

/** Lets the reader count some rooms by another row of the code's table. */
function loadRowForm(plan) {
  const form = h("div");
  const change = ({ target }) => form.replaceChildren(...data.loadRows.filter(({ key }) => key === target.value).map((row) => answerForm(row, plan)));
  const options = data.loadRows.map(({ key, phrase }) => h("option", { value: key }, phrase));
  const select = h("select", { change, "aria-label": "Row of the table of occupant loads" }, h("option", { value: "" }, "Count some rooms by another row…"), options);
  return options.length && h("div.answer.load-rows", select, form);
}

function routePlans(lines) {
  const routed = lines.map(({ element }) => element).filter((element) => element.storey && routesOf(element).length);
  const figure = ([storey, rooms]) =>
    h("figure", stillPlan(storey, new Map(), [...new Set(rooms)].flatMap(routesOf), ROUTE_PLAN), h("figcaption", `Routes from ${storey.name}`));
  return h("div.figures", [...groupBy(routed, ({ storey }) => storey)].map(figure));
}

function fillEgress(schedules, plan) {
  const section = byId("egress");
  section.hidden = !schedules.length;
  section.querySelector(".expand").hidden = true;
  const tables = schedules.map((schedule) => scheduleTable(schedule, plan));
  section.querySelector(".items").replaceChildren(h("div", tables, loadRowForm(plan), routePlans(schedules.flatMap(({ lines }) => lines))));
}
