// Puts the page together, and keeps the lists and the plan in step with the filters.

const FIRST_SHOWN = { fail: 30, review: 10, questions: 5, near: 5, unknown: 5, faults: 5, coverage: 10, pass: 5, accepted: 10 };
const PRINTED_PLAN = { width: 680, height: 440 };
const PRINTED_IN_FULL = ["fail", "review", "accepted", "faults"];
const LONGEST_PRINTED_LEDGER = 120;

let picked = null;
const plan = new Plan(pick);

function pick(element) {
  if (element === picked) return;
  picked = element;
  refresh();
  if (element) showTopOfLists();
}

function showTopOfLists() {
  const main = document.querySelector("main");
  if (main.getBoundingClientRect().top < 0) main.scrollIntoView();
}

function fillListing(id, items, tally, build) {
  const section = byId(id);
  const list = h("div");
  section.hidden = !items.length;
  section.querySelector(".tally").textContent = tally;
  section.querySelector(".items").replaceChildren(list, paged(list, items, FIRST_SHOWN[id], build));
  const numbers = [...list.querySelectorAll(".section-number")].map(({ textContent }) => textContent.length);
  section.style.setProperty("--section-width", `${Math.min(Math.max(4, ...numbers), 12)}ch`);
  section.querySelector(".expand").hidden = !list.querySelector("details");
  section.querySelector(".expand").textContent = "Expand all";
}

function refresh() {
  const filters = readFilters(picked);
  const matches = matchingCauses(filters);
  const total = (some) => some.reduce((sum, { findings }) => sum + findings.length, 0);
  const listings = groupBy(matches, ({ cause }) => cause.listing);
  for (const id of [...OUTCOMES, "near", "accepted"]) {
    const listed = listings.get(id) ?? [];
    const tally = joined(counted(total(listed), "finding"), counted(listed.length, isBreach(id) ? "cause" : "group"));
    fillListing(id, listed, tally, (match) => causeEntry(match, plan));
  }
  const asked = matchingQuestions(matches);
  fillListing("questions", asked, thousands(asked.length), questionEntry);
  const faulty = matchingFaults(filters);
  const locate = (element) => plan.zoomTo({ element, account: { checks: [] } });
  const kinds = [...groupBy(faulty, ({ cause }) => cause)];
  fillListing("faults", kinds, thousands(faulty.length), (group) => faultEntry(group, locate));
  const required = matchingRequirements(filters);
  const chapters = [...groupBy(required, (entry) => sectionKey(entry, "chapter"))];
  fillListing("coverage", chapters, counted(required.length, "requirement"), chapterEntry);

  const all = counted(findingCount, "finding");
  const status = filters.active ? `${thousands(total(matches))} of ${all}` : all;
  byId("status").textContent = joined(status, picked?.name);
  byId("clear").hidden = !filters.active;
  fillContents(filters);
  // The plan keeps its colours while one element is picked, so that the next can be found.
  plan.paint(worstOutcomes(picked ? matchingCauses({ ...filters, element: null }) : matches), picked);
  if (!picked) plan.show(filters.storey);
  openFirst(matches, filters);
}

function fillContents(filters) {
  const shown = [...document.querySelectorAll(".listing:not([hidden])")];
  const link = (section) => h("a", { href: `#${section.id}` }, section.querySelector("h2").textContent);
  byId("contents").replaceChildren(...shown.map(link));
  byId("nothing").hidden = shown.length > 0 || !filters.active;
}

/** The first breach starts open, and so does the first finding of a picked element. */
function openFirst(matches, filters) {
  const entry = document.querySelector(filters.element ? ".cause" : "#fail .cause, #review .cause");
  const match = matches.find(({ cause }) => `cause-${cause.id}` === entry?.id);
  if (entry) reveal(entry);
  plan.highlight(match?.findings ?? []);
}

function expand(section) {
  section.querySelectorAll(".items > .more").forEach(showAll);
  section.querySelectorAll("details.entry").forEach(reveal);
}

function toggleExpansion({ target }) {
  const section = target.closest("section");
  const expanding = target.textContent === "Expand all";
  if (expanding) expand(section);
  else section.querySelectorAll("details.entry").forEach((entry) => (entry.open = false));
  target.textContent = expanding ? "Collapse all" : "Expand all";
}

/** Paper gets every breach in full, a line for each other entry, and every storey's plan. */
function prepareForPaper() {
  const short = ledger.length <= LONGEST_PRINTED_LEDGER;
  [...PRINTED_IN_FULL, ...(short ? ["coverage"] : [])].map(byId).forEach(expand);
  document.querySelectorAll(".items > .more, details[open] .more").forEach(showAll);
  byId("facts").open = true;
  const filters = readFilters(picked);
  const chosen = [...document.querySelectorAll("#filters option:checked")].filter(({ value }) => value);
  const extract = joined(byId("status").textContent, ...chosen.map(({ text }) => text), byId("search").value);
  byId("printed-filters").textContent = filters.active ? `An extract only: ${extract}` : "";
  const matches = matchingCauses(filters);
  const outcomes = worstOutcomes(matches);
  const breaches = matches.filter(({ cause }) => cause.listing === "fail").flatMap(({ findings }) => findings);
  const figure = (storey) => {
    const sketches = breaches.filter(({ element }) => element.storey === storey).flatMap(sketchesOf);
    return h("figure", h("h3", storey.name), stillPlan(storey, outcomes, sketches, PRINTED_PLAN));
  };
  const legend = document.querySelector(".legend").cloneNode(true);
  const coloured = plan.storeys.filter((storey) => storey.drawn.some((element) => outcomes.has(element)));
  const heading = coloured.length && h("header", h("h2", "Plans"), legend);
  byId("printed-plans").replaceChildren(h("div", heading, h("div.figures", coloured.map(figure))));
}

function clearFilters() {
  byId("filters").reset();
  picked = null;
  refresh();
}

byId("filters").addEventListener("submit", (event) => event.preventDefault());
byId("filters").addEventListener("input", () => {
  picked = null;
  refresh();
  showTopOfLists();
});
byId("clear").addEventListener("click", clearFilters);
document.querySelector(".counts").addEventListener("click", () => byId("clear").hidden || clearFilters());
document.querySelectorAll(".expand").forEach((button) => button.addEventListener("click", toggleExpansion));
addEventListener("beforeprint", prepareForPaper);
fillFilters();
refresh();
