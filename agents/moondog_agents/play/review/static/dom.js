// Small helpers. Text from a game, a pack or an agent is only ever set as textContent.
const byId = (id) => document.getElementById(id);

// The server counts seats from 0, as programs do. Text is renumbered here, on its way to the page.
let firstSeat = 0;
const renumbered = (text, first = firstSeat) =>
  String(text).replace(/\bPlayers? \d\b(?: and \d\b)*/g, (seats) => seats.replace(/\d/g, (seat) => Number(seat) + first));
const shortName = (seat) => `P${seat + firstSeat}`;

function add(parent, tag, text = "", attributes = {}) {
  const element = parent.appendChild(document.createElementNS(parent.namespaceURI, tag));
  element.textContent = renumbered(text);
  for (const [name, value] of Object.entries(attributes)) {
    if (value !== undefined && value !== null && value !== false) element.setAttribute(name, value);
  }
  return element;
}

function addButton(parent, text, onClick, attributes = {}) {
  const button = add(parent, "button", text, { type: "button", ...attributes });
  button.addEventListener("click", onClick);
  return button;
}

// `options` are pairs of a value and its label.
function addSelect(parent, options, chosen, attributes = {}) {
  const select = add(parent, "select", "", attributes);
  for (const [value, label] of options) add(select, "option", label, { value, selected: String(value) === String(chosen) });
  return select;
}

function emptied(id) {
  byId(id).replaceChildren();
  return byId(id);
}

const percent = (share) => `${Math.round(100 * share)}%`;

// What an estimate is of, and how it is written, by what agents are ranked by.
const OUTLOOKS = {
  wins: { name: "chance of winning", label: percent },
  payoff: { name: "expected payoff", label: (amount) => amount.toFixed(1) },
};

// What a reload must keep is in the address, after the #.
const address = {
  get: (name) => new URLSearchParams(location.hash.slice(1)).get(name),
  set(changes) {
    const fields = new URLSearchParams(location.hash.slice(1));
    for (const [name, value] of Object.entries(changes)) value === null ? fields.delete(name) : fields.set(name, value);
    history.replaceState(null, "", `#${fields}`);
  },
};

function notice(text) {
  byId("notice").textContent = renumbered(text ?? "");
  byId("notice").hidden = !text;
}

// Opens the dialog, and gives its empty body.
function openSheet(title) {
  const body = emptied("sheet-body");
  add(body, "h2", title);
  if (!byId("sheet").open) byId("sheet").showModal();
  return body;
}

// Asks a question in the dialog. `answer` is called if the person agrees.
function confirmFirst(title, text, label, answer) {
  const body = openSheet(title);
  add(body, "p", text);
  addButton(body, label, () => {
    byId("sheet").close();
    answer();
  }, { id: "agree", class: "main" });
  settle();
}

// New buttons may be drawn under the pointer, where the second half of a double click would press them.
const SETTLE_MILLISECONDS = 400;
let settling = null;
let isPointing = false; // whether the pointer, and not the keyboard, was last used

function settle() {
  if (!isPointing) return;
  document.body.classList.add("settling");
  clearTimeout(settling);
  settling = setTimeout(() => document.body.classList.remove("settling"), SETTLE_MILLISECONDS);
}

addEventListener("pointerdown", () => (isPointing = true), true);
addEventListener("keydown", () => (isPointing = false), true);

// Shortcuts by `event.key`. A control that has the focus keeps the keys that it needs.
let shortcuts = {};
document.addEventListener("keydown", (event) => {
  const typing = event.target.matches("select, input:not([type=range])");
  const pressing = event.key === " " && event.target.matches("button:not([data-passes-space]), summary, .lit");
  const action = shortcuts[event.key];
  // A held key acts once. Only those that step through a review or the page go on.
  if (event.repeat && !typing && !/^(Arrow|Page|Tab)/.test(event.key)) return event.preventDefault();
  if (!action || typing || pressing || byId("sheet").open || event.altKey || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  action();
});
// Some browsers press a button when Space comes up, whatever was done when it went down.
document.addEventListener("keyup", (event) => {
  if (event.key === " " && event.target.matches("[data-passes-space]")) event.preventDefault();
});
