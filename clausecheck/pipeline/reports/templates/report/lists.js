// The entries that are not findings: questions, faults of the model, and the ledger.

const SECTIONS_NAMED = 5;

function questionEntry({ question, reviews, others }) {
  const more = question.sections.length - SECTIONS_NAMED;
  const sections = question.sections.slice(0, SECTIONS_NAMED).join(", ") + (more > 0 ? ` and ${more} more` : "");
  const waiting = [reviews && `${thousands(reviews)} to review`, others && counted(others, "other finding")];
  return h(
    "div.entry.question",
    h("span.headline", h("b", capitalised(question.phrase), "?"), h("span.gist", joined(...waiting, question.kinds.join(", "), sections))),
    pasteable(question.line),
  );
}

/** `locate(element)` shows it on the plan. */
function faultEntry([cause, members], locate) {
  const row = ({ element, guid, detail }) => {
    const name = element?.rings.length
      ? h("button.link", { type: "button", click: () => locate(element) }, element.name)
      : element?.name;
    return h("tr", h("td", name, guid ? h("code.muted", guid) : "The whole model"), h("td", detail));
  };
  const body = () => {
    const rows = h("tbody");
    return h("div.body.members", h("table", rows), paged(rows, members, 20, row));
  };
  const extent = joined(members[0].guid && counted(members.length, "instance"), members[0].detail);
  return lazyDetails("entry.plain", h("summary", h("span.headline", h("b", cause), h("span.gist", extent))), body);
}

function chapterEntry([, entries]) {
  const [{ code, chapter, heading }] = entries;
  const unchecked = entries.filter(({ reason }) => reason).length;
  const extent = joined(
    data.codes.length > 1 && data.codes[code],
    counted(entries.length, "requirement"),
    unchecked && `${thousands(unchecked)} left to you, wholly or in part`,
  );
  const summary = h(
    "summary",
    h("span.section-number", chapter),
    h("span.headline", h("b", heading || "Requirements"), h("span.gist", extent)),
  );
  return lazyDetails("entry.chapter", summary, () => {
    const rows = h("div");
    return h("div.body", rows, paged(rows, entries, 50, requirementRow));
  });
}

function requirementRow({ section, page, words, reason, superseded, rules: own }) {
  return h(
    "div.requirement",
    h("span.section-number", section, h("span.remark", page)),
    h(
      "div",
      h("blockquote", words),
      superseded && h("p", h("span.badge.neutral", "Superseded"), ` by ${superseded}`),
      reason && h("p", h("span.badge.neutral", own.length ? "In part not checked" : "Not checked"), ` ${reason}`),
      own.map(ruleResult),
    ),
  );
}

function ruleResult(rule) {
  const found = OUTCOMES.filter((outcome) => rule.tally[outcome]);
  return h(
    "p",
    found.map((outcome) => h(`span.badge.${outcome}`, `${thousands(rule.tally[outcome])} ${outcome}`)),
    rule.exempt && h("span.badge.neutral", `${thousands(rule.exempt)} not applicable`),
    !found.length && !rule.exempt && h("span.badge.neutral", `No ${rule.kind} in the model`),
    rule.corrected && h("span.tag", "corrected"),
    h("code.muted", rule.clause),
  );
}
