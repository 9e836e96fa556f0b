// What the reader has answered in the page, and the project file with those answers in it.

const project = data.project;
const statedFacts = new Set(project.pieces.filter(([, role]) => role === "fact").map(([, , phrase]) => phrase));

/** `facts` maps a phrase to whether it is now stated, `answers` go by "?" and a term's key, and `decisions` by a finding's id. */
const emptyDraft = () => ({ assumes: project.assumes, facts: {}, answers: {}, decisions: {} });
const DRAFT_NAME = `clausecheck ${project.identity}`;

// A browser may refuse storage to a local file. The draft then lasts as long as the page.
function storedDraft() {
  try {
    return JSON.parse(localStorage.getItem(DRAFT_NAME));
  } catch {
    return null;
  }
}

let draft = storedDraft() ?? emptyDraft();

function saveDraft() {
  try {
    localStorage.setItem(DRAFT_NAME, JSON.stringify(draft));
  } catch {}
  dispatchEvent(new Event("drafted"));
}

const isStated = (phrase) => (Object.hasOwn(draft.facts, phrase) ? draft.facts[phrase] : statedFacts.has(phrase));

function stateFact(phrase, stated) {
  if (stated === statedFacts.has(phrase)) delete draft.facts[phrase];
  else draft.facts[phrase] = stated;
}

/** An answer for picked elements waits for the first of them, and a value for its text. */
const isComplete = ({ choice, guids, value }) => ({ only: guids?.length, value })[choice] ?? ["true", "false"].includes(choice);
const givenAnswers = () => Object.entries(draft.answers).filter(([, answer]) => isComplete(answer));

const changeCount = () =>
  (draft.assumes !== project.assumes) + Object.keys(draft.facts).length + givenAnswers().length + Object.keys(draft.decisions).length;

const quoted = (text) => JSON.stringify(text).replaceAll("\x7f", "\\u007f");
const remark = (text) => `# ${text.replace(/[\x00-\x1f\x7f]/g, " ")}`;
const commentedOut = (text) => text.replace(/(^|\n)(?=[^\n])/g, "$1# ");

function answerLines({ phrase, choice, guids, value, overrides, why }) {
  const named = (guid) => `    ${quoted(guid)},  ${remark(titleOf(elementsByGuid.get(guid)))}\n`;
  const answer = choice === "value" ? quoted(value) : choice !== "only" && choice;
  const only = guids?.length && choice !== "true" && choice !== "false" && `only = { guids = [\n${guids.map(named).join("")}] }`;
  const fields = [answer && `answer = ${answer}`, only, !overrides && "overrides = false", why && `why = ${quoted(why)}`].filter(Boolean);
  return `${quoted(phrase)} = ${only || why || !overrides ? `{ ${fields.join(", ")} }` : answer}\n`;
}

function decisionLines([id, why]) {
  const { cause, element, decision } = findingsById.get(id);
  const title = remark(`${cause.rule.section}, ${cause.title}. ${titleOf(element)}`);
  return `\n${title}\n${decision.replace('why = ""', () => `why = ${quoted(why)}`)}\n`;
}

/** All that the user typed stays. An answer that is given anew stays as a comment. */
function projectText() {
  const answers = new Map(givenAnswers());
  const added = Object.keys(draft.facts).filter((phrase) => draft.facts[phrase]);
  const written = ([text, role, key]) => {
    if (role === "facts") return text + added.map((phrase) => (key ? `${key} ${quoted(phrase)},` : `${quoted(phrase)}, `)).join("");
    if (role === "fact") return isStated(key) ? text : "";
    if (role === "answers") return text + [...answers.values()].map(answerLines).join("");
    if (role === "answer" && answers.has(`?${key}`)) return commentedOut(text);
    if (role === "assume" && draft.assumes !== project.assumes) return commentedOut(text) + (draft.assumes ? 'assume = "ordinary"\n' : "");
    return text;
  };
  return [...project.pieces.map(written), ...Object.entries(draft.decisions).map(decisionLines)].join("");
}

function downloadProject() {
  const href = URL.createObjectURL(new Blob([projectText()], { type: "application/toml" }));
  h("a", { href, download: project.name }).click();
}
