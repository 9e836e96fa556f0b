// One cause: the code's words, the elements concerned, and what to do about them.

const ROWS_SHOWN = 6;
const CHECKS_SHOWN = 4;
const KEY_PLAN = { width: 420, tallest: 220 };

const INFORMATION_ELEMENTS = {
  S: "subject", A: "attribute", D: "obligation", CR: "comparison", QV: "value", QU: "unit",
  Rel: "relation", Ref: "reference", LO: "logic",
};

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

function gist(cause, findings) {
  const { element, account } = findings[0];
  const [check] = account.checks;
  const several = findings.length > 1;
  const who = several ? joined(counted(findings.length, cause.rule.kind), cause.type) : element.name;
  if (cause.outcome === "unknown") return joined(who, `needs ${account.needs.join("; ")}`);
  const extreme = !several ? "" : cause.outcome === "pass" ? "closest: " : "worst: ";
  return joined(who, check?.reading && `${extreme}${check.reading}${check.margin && ", "}${check.margin}`);
}

function causeBody(cause, findings, plan) {
  const sheet = h("div.sheet", findingSheet(findings[0], plan));
  const choose = (finding) => {
    sheet.replaceChildren(findingSheet(finding, plan));
    plan.zoomTo(finding);
  };
  const decisions = findings.filter(({ decision, accepted }) => decision && !accepted);
  const lines = () => pasteable(decisions.map(({ decision }) => decision).join("\n\n"));
  return h(
    `div.body.${cause.outcome}`,
    quotedRule(cause.rule),
    sheet,
    findings.length > 1 && findingTable(findings, choose),
    keyPlan(findings),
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
    h("figcaption", citation),
    rule.clip !== null && h("img.clip", { src: data.clips[rule.clip], alt: `The passage as printed on ${rule.page}` }),
  );
}

const placeOf = (element) => joined(element.storey?.name, element.layer !== "room" && element.room);
const definition = (term, ...content) => content.flat().some(Boolean) && [h("dt", term), h("dd", content)];

function findingSheet(finding, plan) {
  const { element, account } = finding;
  const locate = () => {
    plan.zoomTo(finding);
    byId("plans").scrollIntoView({ block: "nearest" });
  };
  const rows = h("div.checks");
  const more = paged(rows, account.checks, CHECKS_SHOWN, checkRow);
  return h(
    "div",
    h(
      "header",
      h("h3", element.name),
      element.rings.length && h("button.link", { type: "button", click: locate }, "Show on plan"),
      h("p.small.muted", joined(placeOf(element), element.mark && `mark ${element.mark}`), " ", h("code", element.guid)),
    ),
    rows,
    more,
    h(
      "dl.terms",
      definition("Note", account.note),
      definition("To comply", account.remedy && h("b", account.remedy)),
      definition("Needed", capitalised(account.needs.join("; "))),
      definition("Still open", account.open.map((term) => h("div", capitalised(term)))),
      definition("Accepted", finding.accepted),
      definition("Lapsed", finding.lapsed && `No longer accepted, since the reading or the rule has changed: “${finding.lapsed}”`),
    ),
    stairSection(finding),
  );
}

function checkRow(check) {
  const cell = (label, value, remark) => h("div", h("span.eyebrow", label), h("b", value), h("span.remark", remark));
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
      h("td", placeOf(element), element.mark && element.layer !== "room" && h("div.muted", `mark ${element.mark}`)),
      h("td", check?.reading || check?.method, check?.margin && h("div.muted", check.margin)),
    );
    return line;
  };
  const more = paged(body, findings, ROWS_SHOWN, row);
  const headings = [counted(findings.length, findings[0].cause.rule.kind), "Where", "Reading"];
  return h("div.members", h("table", h("thead", h("tr", headings.map((text) => h("th", text)))), body), more);
}

/** For paper and phones, where the large plan is not beside the finding. */
function keyPlan(findings) {
  const { cause, element } = findings[0];
  if (!isBreach(cause.outcome) || !element.rings.length || !element.storey) return null;
  const here = findings.filter((finding) => finding.element.storey === element.storey);
  const outcomes = new Map(here.map((finding) => [finding.element, cause.outcome]));
  const drawing = stillPlan(element.storey, outcomes, here.flatMap(sketchesOf), KEY_PLAN);
  return h("figure.key-plan", drawing, h("figcaption", element.storey.name));
}

function ruleGrounds(rule) {
  const link = ([origin, section, text]) => h("li", h("span.muted", `${capitalised(origin)} ${section}`.trim(), ": "), text);
  return h(
    "dl.terms.grounds",
    definition("Under", rule.headings.join(" › ")),
    definition("Scope", rule.scope.length && h("ol", rule.scope.map(link))),
    definition("Clause", h("code", rule.clause), " ", h("span.muted", `(rule ${rule.id})`)),
    definition("Corrected", rule.corrected),
  );
}
