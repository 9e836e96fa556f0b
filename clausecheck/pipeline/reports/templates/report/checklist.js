// The checklist: each section in the code's order, with its verdict and the reasons for it.

const TONES = { fail: "fail", review: "review", "check by eye": "eye", unknown: "unknown", pass: "pass" };
const verdictBadge = (verdict, text = capitalised(verdict)) => h(`span.badge.${TONES[verdict] ?? "neutral"}`, text);
const tallyText = (tally) => Object.entries(tally).map(([verdict, number]) => `${thousands(number)} ${verdict}`).join(", ");

function chapterEntry([key, items]) {
  const [{ code, chapter, chapterTitle }] = items;
  const verdicts = groupBy(items, ({ verdict }) => verdict);
  const tally = data.verdicts.filter((verdict) => verdicts.has(verdict)).map((verdict) => [verdict, verdicts.get(verdict).length]);
  const extent = joined(data.codes.length > 1 && data.codes[code], `${counted(items.length, "section")}: ${tallyText(Object.fromEntries(tally))}`);
  const summary = h(
    "summary",
    h("span.section-number", chapter),
    h("span.headline", h("b", chapterTitle || "Requirements"), h("span.gist", extent)),
  );
  const entry = lazyDetails("entry.chapter", summary, () => {
    const rows = h("div");
    return h("div.body", rows, paged(rows, items, 100, sectionEntry));
  });
  entry.id = `chapter-${key}`;
  return entry;
}

function sectionEntry(item) {
  const summary = h(
    "summary",
    h("span.section-number", item.section),
    h("span.headline", h("b", item.heading || item.requirements[0]?.words), h("span.gist", joined(tallyText(item.tally), item.why))),
    verdictBadge(item.verdict),
  );
  const body = () => h("div.body", item.requirements.map(requirementRow));
  const entry = lazyDetails(`entry.item${item.requirements.some(({ rules }) => rules.length) ? "" : ".manual"}`, summary, body);
  entry.id = `section-${item.code}-${item.section}`;
  return entry;
}

function requirementRow({ page, words, reason, rules: own }) {
  const clips = new Set(own.map(({ clip }) => clip).filter((clip) => clip !== null));
  return h(
    "div.requirement",
    h(
      "div",
      [...clips].map((clip) => clipImage(clip, page)),
      h(clips.size ? "blockquote.clipped" : "blockquote", words),
      h("span.remark", page),
    ),
    h(
      "div",
      reason && h("p", verdictBadge("check by eye", own.length ? "In part not checked" : "Not checked"), ` ${reason}`),
      own.map(ruleResult),
    ),
  );
}

/** What the rule asks and of what, the readings that it was given, and why it leaves others out. */
function ruleResult(rule) {
  const reading = (cause) =>
    h("li", h("a", { href: addressOf(cause.findings[0]) }, gist(cause, cause.findings, false)), ` (${cause.listing.replace("open-pass", "pass if it applies")})`);
  return h(
    "div.result",
    h("p", verdictBadge(rule.verdict, rule.verdict === "not in the model" ? `No ${rule.kind} in the model` : undefined), rule.corrected && h("span.tag", "corrected")),
    h("p.asks", `${capitalised(rule.kind)}: ${rule.demand}`, rule.condition && `, if ${rule.condition}`, rule.exception && `, unless ${rule.exception}`, "."),
    rule.doubt && h("p", `In doubt: ${rule.doubt}.`),
    h("ul", rule.causes.map(reading)),
    rule.exempt && h("p", exemptionText(rule)),
  );
}

const exemptionText = (rule) =>
  `Does not apply to ${counted(rule.exempt, rule.kind)}${rule.whyNot.length ? ". Reason: " : ""}${rule.whyNot.join("; ")}.`;

function exemptionEntry(rule) {
  const summary = h(
    "summary",
    h("span.section-number", rule.section),
    h("span.headline", h("b", `${capitalised(rule.kind)}: ${rule.demand}`), h("span.gist", exemptionText(rule))),
  );
  const entry = lazyDetails("entry.exempt", summary, () => h("div.body", quotedRule(rule), ruleGrounds(rule)));
  entry.id = `exempt-${rule.code}-${rule.id}`;
  return entry;
}
