// One cause: the code's words, the elements concerned, and what to do about them.

const ROWS_SHOWN = 6;
const LINES_SHOWN = 3;
const KEY_PLAN = { width: 330, height: 220 };

const INFORMATION_ELEMENTS = {
  S: "subject", A: "attribute", D: "obligation", CR: "comparison", QV: "value", QU: "unit",
  Rel: "relation", Ref: "reference", LO: "logic",
};

const KEY_LABELS = ["S", "A", "D", "Rel", "QV"];

/** `plan` is told which findings the reader is looking at. */
function causeEntry({ cause, findings }, plan) {
  const histories = new Set(findings.map(({ history }) => history));
  const tags = [
    histories.has("new") && "new",
    findings.some(({ lapsed }) => lapsed) && "decision lapsed",
    cause.accepted && `accepted ${cause.outcome}`,
  ];
  const summary = h(
    "summary",
    { click: () => entry.open || plan.highlight(findings) },
    h(`span.badge.${cause.accepted ? "neutral" : cause.outcome}`, { role: "img", "aria-label": cause.outcome }),
    h("span.section-number", cause.rule.section),
    h("span.headline", h("b", cause.title), " ", tags.map((tag) => tag && h("span.tag", tag)), h("span.gist", gist(cause, findings))),
  );
  const entry = lazyDetails("entry.cause", summary, () => causeBody(cause, findings, plan));
  entry.id = `cause-${cause.id}`;
  return entry;
}

const RESTATED = / \([^()]*\d[^()]*\)/;
const inFirstUnit = (text) => text.replace(RESTATED, "");

/** A value, with its restatement in the code's second unit set beneath it. */
const inBothUnits = (text) => [h("b", inFirstUnit(text)), h("span.restated", text.match(RESTATED)?.[0].slice(2, -1))];

function gist(cause, findings) {
  const { element, account } = findings[0];
  const [check] = account.checks;
  const several = findings.length > 1;
  const who = several ? counted(findings.length, cause.rule.kind) : joined(element.name, element.storey?.name);
  const context = cause.rule.case || (cause.outcome === "review" && cause.rule.headings.at(-1));
  if (cause.outcome === "unknown") return joined(who, `needs ${account.needs.join("; ")}`, context);
  const extreme = !several ? "" : cause.outcome === "pass" ? "closest " : "worst ";
  const value = check?.reading && extreme + [check.reading, check.margin].filter(Boolean).map(inFirstUnit).join(", ");
  return joined(who, value, several && cause.type, context);
}

function causeBody(cause, findings, plan) {
  const closeUp = (finding) =>
    h("div", findingSheet(finding, plan), h("div.figures", stairSection(finding), keyPlan(finding, findings)));
  const sheet = h("div", closeUp(findings[0]));
  const choose = (finding) => {
    sheet.replaceChildren(closeUp(finding));
    plan.zoomTo(finding);
  };
  const decisions = findings.filter(({ decision, accepted }) => decision && !accepted);
  const lines = () => pasteable(decisions.map(({ decision }) => decision).join("\n\n"));
  return h(
    `div.body.${cause.outcome}`,
    quotedRule(cause.rule),
    sheet,
    findings.length > 1 && findingTable(findings, choose),
    ruleGrounds(cause.rule),
    decisions.length && lazyDetails("accept", h("summary", "Accept in the project file, with a reason"), lines),
  );
}

function quotedRule(rule) {
  const marked = (piece) =>
    Array.isArray(piece) ? h("mark", { "data-label": piece[1], title: INFORMATION_ELEMENTS[piece[1]] ?? "" }, piece[0]) : piece;
  const citation = joined(data.codes[rule.code], rule.section, rule.page, rule.ocr && "read from a scan: compare the figures");
  return h(
    "figure.quote",
    h("blockquote", rule.lead && h("span.muted", `${rule.lead} `), rule.words.map(marked)),
    h("figcaption", citation, rule.words.length > 1 && h("span.key", KEY_LABELS.map((label) => marked([INFORMATION_ELEMENTS[label], label])))),
    rule.clip !== null && h("img.clip", { src: data.clips[rule.clip], alt: `The passage as printed on ${rule.page}` }),
  );
}

const placeOf = (element) => joined(element.storey?.name, element.layer !== "room" && element.room);
const markOf = (element) => element.mark && element.layer !== "room" && `mark ${element.mark}`;
const definition = (term, ...content) => content.flat().some(Boolean) && [h("dt", term), h("dd", content)];

function shortList(items, wording) {
  const list = h("ol");
  return items.length && [list, paged(list, items, LINES_SHOWN, (item) => h("li", wording(item)))];
}

function findingSheet(finding, plan) {
  const { element, account } = finding;
  const locate = () => {
    plan.zoomTo(finding);
    byId("plans").scrollIntoView({ block: "nearest" });
  };
  const rows = h("div.checks");
  const more = paged(rows, account.checks, LINES_SHOWN, checkRow);
  return h(
    "div.sheet",
    h(
      "header",
      h("h3", element.name),
      element.rings.length && h("button.link", { type: "button", click: locate }, "Show on plan"),
      h("p.small.muted", joined(placeOf(element), markOf(element)), " ", h("code", element.guid)),
    ),
    rows,
    more,
    h(
      "dl.terms",
      definition("Note", account.note),
      definition("To comply", account.remedy && h("b", account.remedy)),
      definition("Needed", capitalised(account.needs.join("; "))),
      definition("Still open", shortList(account.open, capitalised)),
      definition("Accepted", finding.accepted),
      definition("Lapsed", finding.lapsed && `No longer accepted, since the reading or the rule has changed: “${finding.lapsed}”`),
    ),
  );
}

function checkRow(check) {
  const cell = (label, value, remark) => h("div", h("span.eyebrow", label), inBothUnits(value), h("span.remark", remark));
  const verdict = { broken: "not met", met: "met", open: "not settled" }[check.state];
  return h(
    `div.check.${check.state}`,
    cell(check.label, check.reading || "not known", joined(check.owner, check.source, check.method)),
    cell("Required", check.required),
    cell("Margin", check.margin || verdict),
  );
}

function findingTable(findings, choose) {
  const body = h("tbody");
  const row = (finding, place) => {
    const { element, account, history, accepted, lapsed } = finding;
    const [check] = account.checks;
    const click = () => {
      body.querySelector("[aria-current]")?.removeAttribute("aria-current");
      line.setAttribute("aria-current", "true");
      choose(finding);
    };
    const line = h(
      "tr",
      place ? { click } : { click, "aria-current": "true" },
      h("td", h("button.link", { type: "button" }, element.name), " ", history === "new" && h("span.tag", "new"),
        lapsed && h("span.tag", "lapsed"), h("code.muted", element.guid), accepted && h("i", accepted)),
      h("td", placeOf(element), markOf(element) && h("span.muted", ` · ${markOf(element)}`)),
      h("td", inFirstUnit(check?.reading ?? "") || check?.method, check?.margin && h("div.muted", inFirstUnit(check.margin))),
    );
    return line;
  };
  const more = paged(body, findings, ROWS_SHOWN, row);
  const headings = [counted(findings.length, findings[0].cause.rule.kind), "Where", "Reading"];
  return h("div.members", h("table", h("thead", h("tr", headings.map((text) => h("th", text)))), body), more);
}

/** For paper and phones, where the large plan is not beside the finding. */
function keyPlan({ cause, element }, findings) {
  if (!isBreach(cause.outcome) || !element.rings.length || !element.storey) return null;
  const here = findings.filter((finding) => finding.element.storey === element.storey);
  const outcomes = new Map(here.map((finding) => [finding.element, cause.outcome]));
  const drawing = stillPlan(element.storey, outcomes, here.flatMap(sketchesOf), KEY_PLAN);
  return h("figure.key-plan", drawing, h("figcaption", element.storey.name));
}

function ruleGrounds(rule) {
  const link = ([origin, section, text]) => [h("span.muted", `${capitalised(origin)} ${section}`.trim(), ": "), text];
  return h(
    "dl.terms.grounds",
    definition("Under", rule.headings.join(" › ")),
    definition("Scope", shortList(rule.scope, link)),
    definition("Clause", h("code", rule.clause), " ", h("span.muted", `(rule ${rule.id})`)),
    definition("Corrected", rule.corrected),
  );
}
