const form = document.getElementById("filters");
const entries = [...document.querySelectorAll(".entry")];
const plain = (text) => text.toLowerCase().replaceAll("§", " ").replace(/\s+/g, " ").trim();
const texts = new Map(entries.map((entry) => [entry, plain(entry.textContent)]));

function filter() {
  const chosen = new FormData(form);
  const kinds = chosen.getAll("kind");
  const words = plain(chosen.get("find"));
  for (const entry of entries) {
    entry.hidden = !(
      (!kinds.length || entry.dataset.kinds.split(" ").some((kind) => kinds.includes(kind))) &&
      (!chosen.has("building") || entry.querySelector(".elements")) &&
      texts.get(entry).includes(words)
    );
  }
  const shown = entries.filter((entry) => !entry.hidden).length;
  const share = shown < entries.length ? `${shown.toLocaleString("en")} shown of ` : "";
  document.getElementById("shown").textContent =
    `Provisions that change: ${share}${entries.length.toLocaleString("en")}`;
}

// The filters live in the address, so that a reload or a shared link keeps them.
function restore() {
  const stored = new URLSearchParams(location.hash.slice(1));
  for (const input of form.elements) {
    if (input.type === "checkbox") input.checked = stored.getAll(input.name).includes(input.value);
    else input.value = stored.get(input.name) ?? "";
  }
  filter();
}

if (form) {
  form.addEventListener("submit", (event) => event.preventDefault());
  form.addEventListener("input", () => {
    history.replaceState(null, "", `#${new URLSearchParams(new FormData(form))}`);
    filter();
  });
  restore();
}

let openedToPrint = [];
addEventListener("beforeprint", () => {
  openedToPrint.push(...document.querySelectorAll("details:not([open])"));
  for (const details of openedToPrint) details.open = true;
});
addEventListener("afterprint", () => {
  for (const details of openedToPrint) details.open = false;
  openedToPrint = [];
});
