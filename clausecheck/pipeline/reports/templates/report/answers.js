// The controls that answer in the page: questions, the description, assumptions and decisions.

const SECTIONS_NAMED = 5;
const PICKS_SHOWN = 6;

/** While elements are being picked for an answer: `{ form, phrase, allows, toggle }`. */
let picking = null;

function sectionList(sections) {
  const more = sections.length - SECTIONS_NAMED;
  return sections.slice(0, SECTIONS_NAMED).join(", ") + (more > 0 ? ` and ${more} more` : "");
}

function textBox(label, value, change) {
  const input = ({ target }) => change(target.value.trim());
  return h("input", { type: "text", placeholder: label, "aria-label": label, value: value ?? "", input });
}

function tickBox(label, checked, change, ...more) {
  const box = h("input", { type: "checkbox", change: () => change(box.checked) });
  box.checked = checked;
  return h("label.tick", box, h("span", label, more));
}

/** Yes, no, or only for some elements; for a measure, its value. `subject.elements` are offered first.
 *  Unless the subject `overrides`, the answer leaves alone what the model shows of other elements. */
function answerForm(subject, plan) {
  const { phrase, key, unit, kinds, overrides = false } = subject;
  const form = h("div.answer");
  // The prefix keeps a term such as "constructor" apart from what every object has.
  const answer = () => draft.answers[`?${key}`] ?? {};
  const update = (fields) => {
    draft.answers[`?${key}`] = { ...answer(), phrase, overrides, ...fields };
    saveDraft();
  };
  const allows = (element) => element.kinds.some((kind) => kinds.includes(kind));
  const toggle = (element) => {
    const guids = new Set(answer().guids);
    if (!guids.delete(element.guid)) guids.add(element.guid);
    update({ guids: [...guids] });
    for (const box of form.querySelectorAll(".picks input")) box.checked = guids.has(box.value);
    form.querySelector("output").textContent = pickedText();
    if (picking?.form === form) plan.outline([...guids].map((guid) => elementsByGuid.get(guid)));
  };
  const pickedText = () => {
    const number = answer().guids?.length ?? 0;
    if (unit) return number ? `For ${number} picked.` : "For all, unless you pick some.";
    return `Yes for ${number} picked, and no for ${overrides ? "all others" : "the others that are open"}.`;
  };
  const candidates = () => [...new Set([...subject.elements, ...elements.filter(allows)])];
  const pickOnPlan = () => {
    picking = { form, phrase, allows, toggle };
    plan.show(candidates()[0]?.storey);
    plan.outline((answer().guids ?? []).map((guid) => elementsByGuid.get(guid)));
    dispatchEvent(new Event("drafted"));
  };
  const picks = () => {
    const list = h("div.picks");
    const pick = (element) => {
      const label = tickBox(element.name, Boolean(answer().guids?.includes(element.guid)), () => toggle(element), h("span.muted", ` ${joined(placeOf(element), markOf(element))}`));
      label.firstChild.value = element.guid;
      return label;
    };
    const onPlan = plan.storeys.length && h("button.link", { type: "button", click: pickOnPlan }, "Pick on the plan");
    return h("div", h("p.small", h("output", pickedText()), " ", onPlan), list, paged(list, candidates(), PICKS_SHOWN, pick));
  };
  const choose = (choice) => {
    update({ choice: answer().choice === choice ? null : choice });
    if (picking?.form === form) stopPicking();
    draw();
    form.querySelector(`[value="${choice}"]`).focus();
    if (answer().choice === "only") pickOnPlan();
  };
  const draw = () => {
    const { choice, value, why } = answer();
    const some = subject.elements.length || !subject.sentence;
    const choices = unit ? { value: "Give a value" } : { true: some ? "Yes, all" : "Yes", false: some ? "No, none" : "No", only: some && "Only some" };
    const button = ([name, label]) => label && h("button", { type: "button", value: name, "aria-pressed": name === choice, click: () => choose(name) }, label);
    const example = `Value, such as 2 ${unit}`.replace(/ count$/, "");
    const replaces = choice && project.pieces.some(([, role, other]) => role === "answer" && other === key);
    const controls = h(
      "div.controls",
      Object.entries(choices).map(button),
      choice === "value" && textBox(example, value, (text) => update({ value: text })),
      choice && textBox("Reason (optional)", why, (text) => update({ why: text })),
    );
    form.replaceChildren(h("div", controls, replaces && h("p.remark", "This replaces your earlier answer, which stays as a comment."), some && ["only", "value"].includes(choice) && picks()));
  };
  draw();
  return form;
}

function stopPicking() {
  picking = null;
  dispatchEvent(new Event("drafted"));
}

function questionEntry({ question, reviews, others }, plan) {
  const waiting = [reviews && `${thousands(reviews)} to review`, others && counted(others, "other finding")];
  const [code, section] = question.cited;
  return h(
    "div.entry.question",
    h("span.headline", h("b", question.sentence), h("span.gist", joined(...waiting, sectionList(question.sections)))),
    h("blockquote", h("span.muted", `${joined(data.codes.length > 1 && code, section)} `), question.provision),
    answerForm(question, plan),
  );
}

const effectText = ({ off, bearing }) => joined(off.length && `Switches off rules in ${sectionList(off)}`, bearing && `Bears on ${bearing}`);

function assumptionEntry(assumption, plan) {
  const { phrase, holds, off } = assumption;
  const summary = h("summary", h("span.headline", h("b", `${holds ? "Assumed" : "Assumed not"} “${phrase}”`), h("span.gist", effectText(assumption))));
  const body = () => h("div.body", off.length > SECTIONS_NAMED && h("p.muted", off.join(", ")), h("p", `Does “${phrase}” hold?`), answerForm(assumption, plan));
  return lazyDetails("entry.plain", summary, body);
}

function factRow(fact) {
  const { subject, answer, why, matches } = fact;
  const list = h("ol");
  const matched = matches && (matches.length ? [list, paged(list, matches, LINES_SHOWN, (text) => h("li", text))] : "no term of these rules");
  return h("tr", h("td", h("b", subject), h("div", answer), why && h("i", why)), h("td.matches", matched), h("td", effectText(fact)));
}

function fillDescription() {
  const offered = new Set(data.topics.flatMap(({ choices }) => choices));
  const own = [...new Set([...statedFacts, ...Object.keys(draft.facts)])].filter((phrase) => !offered.has(phrase));
  const group = ({ title, choices, proposed, evidence, exclusive }) => {
    const tick = (phrase) => {
      const change = (checked) => {
        choices.forEach((other, place) => {
          if (other === phrase || exclusive) stateFact(other, other === phrase && checked);
          boxes[place].firstChild.checked = isStated(other);
        });
        saveDraft();
      };
      return tickBox(phrase, isStated(phrase), change, phrase === proposed && [" ", h("span.tag", "proposed")]);
    };
    const boxes = choices.map(tick);
    return choices.length && definition(title, h("div.controls", boxes), h("span.remark", evidence));
  };
  const add = (event) => {
    event.preventDefault();
    const phrase = event.target.elements[0].value.trim();
    if (phrase) stateFact(phrase, true);
    saveDraft();
    fillDescription();
    byId("description").querySelector("form input").focus();
  };
  const assume = (checked) => {
    draft.assumes = checked;
    saveDraft();
  };
  byId("description").replaceChildren(
    h(
      "dl.terms",
      [...data.topics, { title: "Your words", choices: own }].map(group),
      definition("Add", h("form.controls", { submit: add }, textBox("Anything else that is true of the building", "", () => {}), h("button", "Add"))),
      definition("Assume", tickBox("The ordinary: a special case holds only if it is stated or the model shows it", draft.assumes, assume)),
    ),
  );
}

/** `own` are the findings of the element that is shown, and `all` those of its whole entry. */
function acceptForm(own, all) {
  const open = (findings) => findings.filter(({ decision, accepted }) => decision && !accepted);
  if (!open(own).length) return null;
  const form = h("form.accept.controls", { submit: (event) => decide(event, event.submitter.value === "all" ? all : own) });
  const decide = (event, findings) => {
    event.preventDefault();
    const why = form.elements.why?.value.trim();
    for (const { id } of open(findings)) {
      if (why) draft.decisions[id] = why;
      else delete draft.decisions[id];
    }
    saveDraft();
    draw();
    form.querySelector("button").focus();
  };
  const number = new Set(all.map(({ element }) => element)).size;
  const draw = () => {
    const why = draft.decisions[open(own)[0].id];
    const verb = why ? "Undo" : "Accept";
    const reason = { type: "text", name: "why", required: "", pattern: ".*\\S.*", placeholder: "Reason for accepting it", "aria-label": "Reason for accepting it" };
    form.replaceChildren();
    filled(form, [], [
      why ? h("span", `To be accepted: “${why}”`) : h("input", reason),
      h("button", { value: "one" }, number > 1 ? `${verb} this one` : verb),
      number > 1 && h("button", { value: "all" }, `${verb} all ${thousands(number)}`),
    ]);
  };
  draw();
  return form;
}

function showDraft() {
  const changes = changeCount();
  byId("draft").hidden = !changes && !picking;
  byId("draft-status").textContent = picking
    ? `Click the elements on the plan that “${picking.phrase}” is for.`
    : `${counted(changes, "change")} to the project file. The findings change when you check again.`;
  byId("done-picking").hidden = !picking;
  byId("project-text").textContent = projectText();
}
