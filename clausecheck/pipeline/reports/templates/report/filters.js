// What the filters leave of the findings, faults and requirements.

const sectionKey = (item, level) => `${item.code} ${level} ${item[level]}`;

const CITATION = /(?:§+|\bsection\b)\s*([a-z]*\d\S*?)\.?(?=\s|$)/;

function fillFilters() {
  const offer = (parent, value, label) => parent.append(h("option", { value }, label));
  storeys.forEach((storey) => offer(byId("storey"), storey.level, storey.name));
  const used = rules.filter((rule) => rule.causes.length);
  for (const kind of [...new Set(used.map((rule) => rule.kind))].sort()) {
    offer(byId("kind"), kind, capitalised(kind));
  }
  const usedIn = groupBy(used, (rule) => sectionKey(rule, "chapter"));
  for (const [code, items] of groupBy([...checklist, ...used], (item) => item.code)) {
    const group = h("optgroup", { label: data.codes[code] });
    for (const [key, [first]] of groupBy(items, (item) => sectionKey(item, "chapter"))) {
      offer(group, key, `${first.chapter} ${first.chapterTitle ?? ""}`.slice(0, 60));
      for (const [section, [rule]] of groupBy(usedIn.get(key) ?? [], (each) => each.section)) {
        if (section !== rule.chapter) offer(group, sectionKey(rule, "section"), `\u2003${section}`);
      }
    }
    byId("section").append(group);
  }
}

/** `element` is the one picked on the plan, if any. */
function readFilters(element) {
  const [outcome, level, section, kind] = ["outcome", "storey", "section", "kind"].map((id) => byId(id).value);
  const typed = searchable(byId("search").value);
  const cited = typed.match(CITATION)?.[1];
  const words = typed.replace(CITATION, " ").replaceAll("§", " ").split(/\s+/).filter(Boolean);
  const storey = storeys[level];
  const narrowed = Boolean(outcome || storey || section || cited || kind || element);
  return { outcome, storey, section, cited, kind, element, words, narrowed, active: narrowed || words.length > 0 };
}

/** "§4.1" covers 4.1.2 and Table 4.1, but not 4.10. */
const isCited = (number, cited) => searchable(number).split(" ").some((word) => word.startsWith(cited) && !/\d/.test(word.charAt(cited.length)));

const inSection = (item, { section, cited }) =>
  (!section || section === sectionKey(item, "section") || section === sectionKey(item, "chapter")) && (!cited || isCited(item.section, cited));

const isPlaced = (element, filters) =>
  (!filters.storey || element?.storey === filters.storey) && (!filters.element || element === filters.element);

const mentions = (text, { words }) => words.every((word) => text.includes(word));

/** Each cause with those of its findings that pass the filters. */
function matchingCauses(filters) {
  const { outcome, kind } = filters;
  const onlyNew = outcome === "new";
  const matches = [];
  for (const cause of causes) {
    if (outcome && !onlyNew && cause.outcome !== outcome) continue;
    if ((kind && cause.rule.kind !== kind) || !inSection(cause.rule, filters)) continue;
    const words = filters.words.filter((word) => !cause.text.includes(word));
    const findings = cause.findings.filter(
      ({ id, element, history }) =>
        isPlaced(element, filters) &&
        (!onlyNew || history === "new") &&
        words.every((word) => element.text.includes(word) || id === word),
    );
    if (findings.length) matches.push({ cause, findings });
  }
  return matches;
}

/** The questions that the findings wait on, in their ranking, with how many wait on each. */
function matchingQuestions(matches) {
  const waiting = new Map(questions.map((question) => [question, { question, reviews: 0, others: 0 }]));
  for (const { cause, findings } of matches) {
    const tally = cause.outcome === "review" ? "reviews" : "others";
    for (const { account } of findings) account.questions.forEach((question) => waiting.get(question)[tally]++);
  }
  return [...waiting.values()].filter(({ reviews, others }) => reviews + others);
}

function matchingFaults(filters) {
  if (filters.outcome || filters.section || filters.cited) return [];
  return faults.filter(
    ({ element, text }) =>
      isPlaced(element, filters) && (!filters.kind || element?.kind === filters.kind) && mentions(text, filters),
  );
}

/** A section has no storey, kind or outcome, so those filters leave none. */
function matchingSections(filters) {
  const unchecked = filters.outcome === "unchecked";
  if (filters.storey || filters.kind || filters.element || (filters.outcome && !unchecked)) return [];
  return checklist.filter(
    (item) => (!unchecked || item.requirements.some(({ reason }) => reason)) && inSection(item, filters) && mentions(item.text, filters),
  );
}

function matchingExemptions(filters) {
  if (filters.storey || filters.element || filters.outcome) return [];
  return rules.filter((rule) => rule.exempt && (!filters.kind || rule.kind === filters.kind) && inSection(rule, filters) && mentions(rule.text, filters));
}

function matchingSchedules(filters) {
  if (filters.outcome || filters.section || filters.cited) return [];
  const fits = ({ element }) => isPlaced(element, filters) && (!filters.kind || element.kinds.includes(filters.kind)) && mentions(element.text, filters);
  return schedules.map((schedule) => ({ ...schedule, lines: schedule.lines.filter(fits) })).filter(({ lines }) => lines.length);
}

/** The worst outcome of each element. An accepted finding ranks below a breach; neither it nor a pass that may not apply is green. */
function worstOutcomes(matches) {
  const worst = new Map();
  const byTone = groupBy(matches, ({ cause }) => cause.listing);
  for (const tone of ["pass", "unknown", "accepted", "review", "fail"]) {
    for (const { findings } of byTone.get(tone) ?? []) findings.forEach(({ element }) => worst.set(element, tone));
  }
  return worst;
}
