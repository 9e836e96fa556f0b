// What the filters leave of the findings, faults and requirements.

const sectionKey = (item, level) => `${item.code} ${level} ${item[level]}`;

function fillFilters() {
  const offer = (parent, value, label) => parent.append(h("option", { value }, label));
  storeys.forEach((storey) => offer(byId("storey"), storey.level, storey.name));
  const used = rules.filter((rule) => Object.keys(rule.tally).length);
  for (const kind of [...new Set(used.map((rule) => rule.kind))].sort()) {
    offer(byId("kind"), kind, capitalised(kind));
  }
  const usedIn = groupBy(used, (rule) => sectionKey(rule, "chapter"));
  for (const [code, items] of groupBy([...ledger, ...used], (item) => item.code)) {
    const group = h("optgroup", { label: data.codes[code] });
    for (const [key, [first]] of groupBy(items, (item) => sectionKey(item, "chapter"))) {
      offer(group, key, `${first.chapter} ${first.heading ?? ""}`.slice(0, 60));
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
  const words = searchable(byId("search").value).split(/\s+/).filter(Boolean);
  const storey = storeys[level];
  const active = Boolean(outcome || storey || section || kind || element || words.length);
  return { outcome, storey, section, kind, element, words, active };
}

const inSection = (item, { section }) =>
  !section || section === sectionKey(item, "section") || section === sectionKey(item, "chapter");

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
  if (filters.outcome || filters.section) return [];
  return faults.filter(
    ({ element, text }) =>
      isPlaced(element, filters) && (!filters.kind || element?.kind === filters.kind) && mentions(text, filters),
  );
}

/** A requirement has no storey, kind or outcome, so those filters leave none. */
function matchingRequirements(filters) {
  const unchecked = filters.outcome === "unchecked";
  if (filters.storey || filters.kind || filters.element || (filters.outcome && !unchecked)) return [];
  return ledger.filter(
    (entry) => (!unchecked || entry.reason) && inSection(entry, filters) && mentions(entry.text, filters),
  );
}

/** The worst outcome of each element. An accepted finding ranks below a breach, and is no pass. */
function worstOutcomes(matches) {
  const worst = new Map();
  const byTone = groupBy(matches, ({ cause }) => (cause.accepted ? "accepted" : cause.outcome));
  for (const tone of ["pass", "unknown", "accepted", "review", "fail"]) {
    for (const { findings } of byTone.get(tone) ?? []) findings.forEach(({ element }) => worst.set(element, tone));
  }
  return worst;
}
