// The embedded tables, unpacked into objects that refer to each other.

const OUTCOMES = ["fail", "review", "unknown", "pass"];
const isBreach = (outcome) => outcome === "fail" || outcome === "review";
const searchable = (...parts) => parts.flat(Infinity).join(" ").normalize("NFKC").toLowerCase();

const data = JSON.parse(byId("data").textContent);
const textOf = (place) => data.texts[place];

const storeys = data.storeys.map(([name], level) => ({ name, level }));

const elements = data.elements.map(([guid, name, type, mark, kind, level, room, layer, rings, sketches]) => ({
  guid, name, type, mark, kind, room, layer, rings,
  storey: storeys[level],
  sketches: sketches.map(([measure, shape, points]) => ({ measure, shape, points })),
  text: searchable(guid, name, type, mark, room, storeys[level]?.name),
}));

storeys.forEach((storey) => (storey.drawn = data.storeys[storey.level][1].map((place) => elements[place])));

const questions = data.questions.map(([phrase, line, sections, kinds]) => ({ phrase, line, sections, kinds }));

const checks = data.checks.map((row) => {
  const [measure, label, owner, reading, source, method, required, margin, state, permitted] = row.map(textOf);
  return { measure, label, owner, reading, source, method, required, margin, state, permitted };
});

const accounts = data.accounts.map(([compared, remedy, note, needs, open, asked]) => ({
  checks: compared.map((place) => checks[place]),
  remedy: textOf(remedy),
  note: textOf(note),
  needs: needs.map(textOf),
  open: open.map(textOf),
  questions: asked.map((place) => questions[place]),
}));

const rules = data.rules.map((rule) => ({ ...rule, tally: {} }));

const causes = data.causes.map((stored) => {
  const rule = rules[stored.rule];
  const sentence = rule.words.map((piece) => (Array.isArray(piece) ? piece[0] : piece)).join("");
  const cause = {
    ...stored,
    rule,
    listing: stored.accepted ? "accepted" : stored.near ? "near" : stored.outcome,
    text: searchable(stored.title, rule.id, rule.section, rule.lead, sentence, rule.clause),
  };
  cause.findings = stored.findings.map(([id, element, account, review]) => ({
    id, cause, element: elements[element], account: accounts[account], ...review,
  }));
  cause.findings.forEach(({ element }) => (element.checked = true));
  for (const { tally } of [rule, ...stored.also.map((place) => rules[place])]) {
    tally[cause.outcome] = (tally[cause.outcome] ?? 0) + cause.findings.length;
  }
  return cause;
});

const findingCount = causes.reduce((total, cause) => total + cause.findings.length, 0);

const faults = data.faults.map(([cause, detail, element, guid]) => ({
  cause, detail, guid,
  element: elements[element],
  text: searchable(cause, detail, guid, elements[element]?.text),
}));

const ledger = data.ledger.map(([code, section, chapter, heading, page, words, reason, numbers, superseded]) => ({
  code, section, chapter, heading, page, words, reason, superseded,
  rules: numbers.map((place) => rules[place]),
  text: searchable(section, heading, words, reason),
}));
