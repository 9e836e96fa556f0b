// The page's address holds the filters and the finding that is shown, so a link or a reload gives both.

const FILTERS = ["search", "outcome", "storey", "section", "kind"];

const addressOf = ({ id }) => `#finding=${id}`;

function writeAddress(more = {}) {
  const pairs = [...FILTERS.map((id) => [id, byId(id).value]), ...Object.entries(more)].filter(([, value]) => value);
  history.replaceState(null, "", `#${new URLSearchParams(pairs)}`);
}

/** Sets the filters, and returns what else the address names: an `element`, a `finding`, a list to be `at`. */
function readAddress() {
  const fields = new URLSearchParams(location.hash.slice(1));
  for (const id of FILTERS) {
    byId(id).value = fields.get(id) ?? "";
    if (byId(id).selectedIndex < 0) byId(id).value = "";
  }
  return { element: elementsByGuid.get(fields.get("element")), finding: findingsById.get(fields.get("finding")), at: byId(fields.get("at")) };
}
