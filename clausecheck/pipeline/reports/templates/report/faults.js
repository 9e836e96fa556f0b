// The faults of the model.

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
