// The egress sheet: schedules of occupants, exits and widths, and plans of the routes.

const ROUTE_PLAN = { width: 680, height: 380 };
const SCHEDULE_ROWS = 12;

const routesOf = (element) => element.sketches.filter(OVERLAYS.routes);

function scheduleTable({ title, columns, lines }, plan) {
  const counts = lines.some(({ occupants }) => occupants);
  const cell = ({ provided, required, section, outcome, finding }) =>
    h(
      "td",
      h("b", inFirstUnit(provided)),
      " ",
      finding && verdictBadge(outcome),
      finding && h("span.remark", `required ${inFirstUnit(required)} · `, h("a", { href: addressOf({ id: finding }) }, section)),
    );
  const row = ({ element, occupants, basis, cells }) => {
    const locate = () => plan.zoomTo({ element, account: { checks: [{ measure: ROUTE_MEASURE }] } });
    const name = element.rings.length ? h("button.link", { type: "button", click: locate }, element.name) : element.name;
    const place = element.kind !== "storey" && joined(placeOf(element), markOf(element));
    return h("tr", h("td", name, h("span.remark", place)), counts && h("td", h("b", occupants), h("span.remark", basis)), cells.map(cell));
  };
  const body = h("tbody");
  const more = paged(body, lines, SCHEDULE_ROWS, row);
  const headings = [title, counts && "Occupants", ...columns].filter(Boolean);
  return h("div.schedule.scrolls", h("table", h("thead", h("tr", headings.map((text) => h("th", text)))), body), more);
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
  section.querySelector(".items").replaceChildren(...tables, routePlans(schedules.flatMap(({ lines }) => lines)));
}
