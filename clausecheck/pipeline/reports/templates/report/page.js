// Puts the page together, and keeps the lists and the plan in step with the filters.

const FIRST_SHOWN = { fail: 30, review: 10, checklist: 30, accepted: 10 };
const FEW = 5;

let picked = null;
const plan = new Plan(pick);

function pick(element) {
  if (picking) return element && picking.allows(element) && picking.toggle(element);
  if (element === picked) return;
  picked = element;
  refilter();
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
  section.querySelector(".items").replaceChildren(list, paged(list, items, FIRST_SHOWN[id] ?? FEW, build));
  const numbers = [...list.querySelectorAll(".section-number")].map(({ textContent }) => textContent.length);
  section.style.setProperty("--section-width", `${Math.min(Math.max(4, ...numbers), 12)}ch`);
  section.querySelector(".expand").hidden = !list.querySelector("details");
  section.querySelector(".expand").textContent = "Expand all";
}

const total = (matches) => matches.reduce((sum, { findings }) => sum + findings.length, 0);

/** One defect under several sections is one entry. A near miss is among the passes too. */
function fillFindings(matches) {
  const listings = groupBy(matches, ({ cause }) => cause.listing);
  listings.set("near", listings.get("pass")?.filter(({ cause }) => cause.near));
  for (const id of [...OUTCOMES, "open-pass", "near", "accepted"]) {
    const listed = listings.get(id) ?? [];
    const entries = [...groupBy(listed, ({ cause }) => cause.defect).values()];
    const tally = joined(counted(total(listed), "finding"), counted(entries.length, isBreach(id) ? "cause" : "group"));
    fillListing(id, entries, tally, (twins) => causeEntry(twins, plan, id));
  }
}

function refresh() {
  const filters = readFilters(picked);
  const matches = matchingCauses(filters);
  fillFindings(matches);
  const asked = matchingQuestions(matches);
  fillListing("questions", asked, thousands(asked.length), (question) => questionEntry(question, plan));
  const assumed = assumptions.filter(({ text }) => !filters.narrowed && mentions(text, filters));
  fillListing("assumptions", assumed, thousands(assumed.length), (assumption) => assumptionEntry(assumption, plan));
  const faulty = matchingFaults(filters);
  const locate = (element) => plan.zoomTo({ element, account: { checks: [] } });
  const kinds = [...groupBy(faulty, ({ cause }) => cause)];
  fillListing("faults", kinds, thousands(faulty.length), (group) => faultEntry(group, locate));
  const sections = matchingSections(filters);
  const chapters = [...groupBy(sections, (item) => sectionKey(item, "chapter"))];
  fillListing("checklist", chapters, counted(sections.length, "section"), chapterEntry);
  const exempting = matchingExemptions(filters);
  const exempt = exempting.reduce((sum, rule) => sum + rule.exempt, 0);
  fillListing("exempt", exempting, joined(counted(exempt, "case"), counted(exempting.length, "rule")), exemptionEntry);
  fillEgress(matchingSchedules(filters), plan);
  byId("facts").hidden = filters.active;

  const all = counted(findingCount, "finding");
  const found = total(matches) ? `${thousands(total(matches))} of ${all}` : !sections.length && "No findings";
  const listed = filters.active && sections.length && `${counted(sections.length, "section")} of the checklist`;
  byId("status").textContent = joined(filters.active ? found : all, listed, picked?.name);
  byId("clear").hidden = !filters.active;
  fillContents(filters);
  // The plan keeps its colours while one element or storey is chosen: the others are no cleaner for it.
  const everywhere = picked || filters.storey ? matchingCauses({ ...filters, element: null, storey: null }) : matches;
  plan.paint(worstOutcomes(everywhere), picked);
  openFirst(matches, filters);
  if (!picked) plan.show(filters.storey);
  if (filters.active && sections.length <= FEW) expand(byId("checklist"));
}

function refilter() {
  if (picking) stopPicking();
  refresh();
  writeAddress({ element: picked?.guid });
}

function fillContents(filters) {
  const shown = [...document.querySelectorAll(".listing:not([hidden])")];
  const link = (section) => h("a", { href: `#at=${section.id}`, "data-keeps-filters": "" }, section.querySelector("h2").textContent);
  byId("contents").replaceChildren(...[...shown, byId("project")].map(link));
  byId("nothing").hidden = shown.length > 0 || !filters.active;
}

/** The first page is a list, so its first entry starts open only if there are few, or an element is picked. */
function openFirst(matches, filters) {
  const entries = document.querySelectorAll(filters.element ? ".cause" : "#fail .cause, #review .cause");
  const match = matches.find(({ cause }) => `cause-${cause.id}` === entries[0]?.id);
  const opens = match && (filters.element || entries.length <= FEW);
  if (opens) reveal(entries[0]);
  plan.highlight(opens ? match.findings : []);
  plan.show(match?.findings[0].element.storey);
}

/** Opens the entry, even where it is among those that are not yet shown. */
function openEntry(id, listing) {
  if (!byId(id)) byId(listing).querySelectorAll(".items > .more").forEach(showAll);
  if (byId(id)) reveal(byId(id));
  return byId(id);
}

function expand(section) {
  section.querySelectorAll(".items > .more").forEach(showAll);
  section.querySelectorAll("details.entry").forEach(reveal);
  if (section.querySelectorAll(".item").length <= FEW) section.querySelectorAll(".item").forEach(reveal);
}

function toggleExpansion({ target }) {
  const section = target.closest("section");
  const expanding = target.textContent === "Expand all";
  if (expanding) expand(section);
  else section.querySelectorAll("details.entry").forEach((entry) => (entry.open = false));
  target.textContent = expanding ? "Collapse all" : "Expand all";
}

function followAddress() {
  const { element, finding, at } = readAddress();
  picked = element ?? null;
  refresh();
  at?.scrollIntoView();
  if (!finding) return;
  const twins = matchingCauses(readFilters(picked)).filter(({ cause }) => cause.defect === finding.cause.defect);
  const entry = twins.length && openEntry(`cause-${twins[0].cause.id}`, finding.cause.listing);
  if (!entry) return;
  choosers.get(entry)(finding.element);
  entry.scrollIntoView();
}

/** A link to a list or a finding shows it among all the others; those of the contents keep the filters. */
function followLink(event) {
  const link = event.target.closest('a[href^="#"]');
  if (!link || event.ctrlKey || event.metaKey) return;
  if (link.hasAttribute("data-keeps-filters")) {
    event.preventDefault();
    byId(link.hash.replace("#at=", "")).scrollIntoView();
  } else if (link.hash === location.hash) followAddress();
}

function clearFilters() {
  byId("filters").reset();
  picked = null;
  refilter();
}

function discardDraft() {
  draft = emptyDraft();
  saveDraft();
  fillDescription();
  refilter();
}

byId("filters").addEventListener("submit", (event) => event.preventDefault());
byId("filters").addEventListener("input", () => {
  picked = null;
  refilter();
  showTopOfLists();
});
byId("clear").addEventListener("click", clearFilters);
byId("done-picking").addEventListener("click", stopPicking);
byId("discard").addEventListener("click", discardDraft);
document.querySelectorAll(".download").forEach((button) => button.addEventListener("click", downloadProject));
document.querySelectorAll(".expand").forEach((button) => button.addEventListener("click", toggleExpansion));
document.addEventListener("click", followLink);
addEventListener("hashchange", followAddress);
addEventListener("drafted", showDraft);
byId("command").append(pasteable(project.command));
byId("stated").append(...data.facts.map(factRow));
byId("stated").closest("table").hidden = !data.facts.length;
fillFilters();
fillDescription();
showDraft();
followAddress();
