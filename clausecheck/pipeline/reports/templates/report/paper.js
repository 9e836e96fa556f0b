// Printing: what a reviewer signs. Afterwards the page is as it was.

const PRINTED_PLAN = { width: 680, height: 440 };
const PRINTED_ROWS = 40; // Of one table, beyond those that it shows on the screen.
const PRINTED_REVIEWS = 5; // In full; each of the others gets a line.
const LONGEST_PRINTED_CHECKLIST = 150; // Beyond this, sections with no rule are only numbered.

let beforePaper = null;

function prepareForPaper() {
  const open = [...document.querySelectorAll("details[open][id]")].map((entry) => [entry.id, entry.closest("section").id]);
  beforePaper ??= { open: new Map(open), scrollY };
  const showMore = (selector, number) => document.querySelectorAll(selector).forEach((button) => pagers.get(button)(number));
  showMore(":is(#fail, #review, #accepted, #faults, #checklist, #assumptions) .items > .more", Infinity);
  const inFull = `:is(#fail, #accepted) .cause, #review .cause:nth-child(-n + ${PRINTED_REVIEWS}), .chapter`;
  document.querySelectorAll(inFull).forEach(reveal);
  showMore(".chapter > .body > .more", Infinity);
  showMore(".cause .members > .more, .schedule > .more", PRINTED_ROWS);
  if (document.querySelectorAll(".item").length > LONGEST_PRINTED_CHECKLIST) document.querySelectorAll(".chapter > .body").forEach(abridge);
  const filters = readFilters(picked);
  const chosen = [...document.querySelectorAll("#filters option:checked")].filter(({ value }) => value);
  const extract = joined(byId("status").textContent, ...chosen.map(({ text }) => text), byId("search").value);
  byId("printed-filters").textContent = filters.active ? `An extract only: ${extract}` : "";
  fillPrintedPlans(matchingCauses(filters));
}

function abridge(chapter) {
  const manual = [...chapter.querySelectorAll(".item.manual:not([open])")];
  const numbers = manual.map((item) => item.querySelector(".section-number").textContent);
  manual.forEach((item) => item.remove());
  if (manual.length) chapter.append(h("p.abridged", verdictBadge("check by eye"), ` ${numbers.join(", ")}`));
}

function fillPrintedPlans(matches) {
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

function restoreFromPaper() {
  if (!beforePaper) return;
  refresh();
  document.querySelectorAll("details[open][id]").forEach((entry) => (entry.open = beforePaper.open.has(entry.id)));
  beforePaper.open.forEach((listing, id) => openEntry(id, listing));
  scrollTo(0, beforePaper.scrollY);
  beforePaper = null;
}

addEventListener("beforeprint", prepareForPaper);
addEventListener("afterprint", restoreFromPaper);
