// The embedded tables, unpacked into objects that refer to each other.

const OUTCOMES = ["fail", "review", "unknown", "pass"];
const isBreach = (outcome) => outcome === "fail" || outcome === "review";
const searchable = (...parts) => parts.flat(Infinity).join(" ").normalize("NFKC").toLowerCase();

const data = JSON.parse(byId("data").textContent);
const textOf = (place) => data.texts[place];

const storeys = data.storeys.map(([name], level) => ({ name, level }));

const elements = data.elements.map(([guid, name, type, mark, kind, level, room, layer, rings, sketches, kinds]) => ({
  guid, name, type, mark, kind, kinds, room, layer, rings,
  storey: storeys[level],
  sketches: sketches.map(([measure, shape, points]) => ({ measure, shape, points })),
  text: searchable(guid, name, type, mark, room, storeys[level]?.name),
}));

storeys.forEach((storey) => (storey.drawn = data.storeys[storey.level][1].map((place) => elements[place])));

const elementsByGuid = new Map(elements.map((element) => [element.guid, element]));

const questions = data.questions.map((question) => ({ ...question, elements: question.elements.map((place) => elements[place]) }));

const assumptions = data.assumptions.map((each) => ({ ...each, elements: [], text: searchable(each.phrase, each.off) }));

const checks = data.checks.map((row) => {
  const [measure, label, owner, reading, source, method, required, margin, state, permitted, condition, line] = row.map(textOf);
  return { measure, label, owner, reading, source, method, required, margin, state, permitted, condition, line };
});

const accounts = data.accounts.map(([compared, remedy, note, needs, open, asked]) => ({
  checks: compared.map((place) => checks[place]),
  remedy: textOf(remedy),
  note: textOf(note),
  needs: needs.map(textOf),
  open: open.map(textOf),
  questions: asked.map((place) => questions[place]),
}));

const rules = data.rules.map((rule) => {
  const sentence = rule.words.map((piece) => (Array.isArray(piece) ? piece[0] : piece)).join("");
  return { ...rule, causes: [], text: searchable(rule.id, rule.section, rule.lead, sentence, rule.clause) };
});

const causes = data.causes.map((stored) => {
  const rule = rules[stored.rule];
  const cause = { ...stored, rule, text: searchable(stored.title, rule.text) };
  cause.findings = stored.findings.map(([id, element, account, review]) => ({
    id, cause, element: elements[element], account: accounts[account], ...review,
  }));
  cause.findings.forEach(({ element }) => (element.checked = true));
  for (const each of [rule, ...stored.also.map((place) => rules[place])]) each.causes.push(cause);
  return cause;
});

const findingsById = new Map(causes.flatMap(({ findings }) => findings).map((finding) => [finding.id, finding]));
const findingCount = findingsById.size;

const faults = data.faults.map(([cause, detail, element, guid]) => ({
  cause, detail, guid,
  element: elements[element],
  text: searchable(cause, detail, guid, elements[element]?.text),
}));

const checklist = data.checklist.map((item) => ({
  ...item,
  requirements: item.requirements.map(([page, words, reason, numbers]) => ({ page, words, reason, rules: numbers.map((place) => rules[place]) })),
  text: searchable(item.section, item.chapterTitle, item.heading, item.requirements.map(([, words, reason]) => [words, reason])),
}));

const schedules = data.egress.map((schedule) => ({
  ...schedule,
  lines: schedule.lines.map(([place, occupants, basis, cells]) => ({ element: elements[place], occupants, basis, cells })),
}));
