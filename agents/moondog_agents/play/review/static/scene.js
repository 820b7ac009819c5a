// Draws a frame: the board, the panels and the score sheet, with what has changed and what can be pointed at.
const folded = new Map(); // by a panel's title, where the person has opened or closed it
let inspecting = false;
let moreAbout = () => ""; // what else to say of a spot, such as the choices there

const spotsIn = (root) => [...root.querySelectorAll("[data-spot]")];

// `game` has the agents and their colours. `before` is the frame to mark changes from, if any.
function drawFrame(game, frame, before, viewer) {
  document.title = byId("title").textContent = frame.title;
  byId("table").hidden = false;
  drawBoard(frame.board, before?.board);
  const panels = byId("panels");
  const scrolled = panels.scrollTop;
  panels.replaceChildren();
  add(panels, "nav", "", { id: "jumps", "aria-label": "Go to a panel" });
  if (frame.score_sheet.length) drawScoreSheet(game, frame.score_sheet);
  const isOwn = (panel) => panel.seat !== null && panel.seat === viewer;
  for (const panel of [...frame.panels].sort((a, b) => isOwn(b) - isOwn(a))) {
    drawPanel(game, panel, before?.panels.find((each) => each.title === panel.title), frame.player, viewer);
  }
  const own = frame.panels.find(isOwn);
  if (own?.lines.length) pin(game, own);
  panels.scrollTop = frame.score_sheet.length ? 0 : scrolled;
  showPinned();
  inspect(inspecting);
  hideTip();
}

// The viewer's standing and the first lines of their panel stay in sight, however the panels are scrolled.
function pin(game, panel) {
  const row = add(byId("jumps"), "div", "", { id: "pinned" });
  row.style.setProperty("--seat", game.colours[panel.seat]);
  add(row, "b", `${panel.title}: ${panel.note}`);
  for (const line of panel.lines.slice(0, panel.pinned)) drawParts(add(row, "div", "", { class: "line", "data-tip": line.tip }), line.parts);
}

function showPinned() {
  const [pinned, line] = [byId("pinned"), byId("panels").querySelector(".own .line")];
  if (pinned) pinned.hidden = line.getBoundingClientRect().top >= byId("jumps").getBoundingClientRect().bottom;
}

byId("panels").addEventListener("scroll", showPinned);

// A board is markup from the game's own canvas, which has escaped every name.
function drawBoard(svg, earlier) {
  byId("board").innerHTML = renumbered(svg);
  if (!earlier) return;
  const template = document.createElement("template");
  template.innerHTML = renumbered(earlier);
  const was = new Map(spotsIn(template.content).map((thing) => [thing.dataset.spot, thing.innerHTML]));
  for (const thing of spotsIn(byId("board"))) {
    if (was.get(thing.dataset.spot) !== thing.innerHTML) addRing(thing, "was").parentNode.classList.add("changed");
  }
}

function addRing(thing, kind) {
  const ring = thing.appendChild(thing.firstElementChild.cloneNode());
  ring.setAttribute("class", `ring ${kind}`);
  return ring;
}

function drawPanel(game, panel, earlier, decider, viewer) {
  const seated = panel.seat !== null;
  const box = add(byId("panels"), "details", "", { class: seated && panel.seat === decider ? "deciding" : null });
  box.classList.toggle("own", seated && panel.seat === viewer);
  box.open = !(folded.get(panel.title) ?? (seated && viewer !== null && panel.seat !== viewer));
  const summary = add(box, "summary", "", { "data-tip": panel.tip || null });
  summary.addEventListener("click", () => folded.set(panel.title, box.open));
  add(summary, "span", panel.note, { class: "note" });
  add(summary, "b", panel.title);
  const jump = addButton(byId("jumps"), seated ? shortName(panel.seat) : panel.title, () => {
    folded.set(panel.title, false);
    box.open = true;
    box.scrollIntoView();
  });
  if (seated) {
    jump.style.setProperty("--seat", game.colours[panel.seat]);
    box.style.setProperty("--seat", game.colours[panel.seat]);
    add(summary, "span", ` ${game.you === panel.seat ? "you" : game.agents[panel.seat]}`, { class: "faint" });
  }
  const was = earlier && new Set(earlier.lines.map((line) => JSON.stringify(line.parts)));
  const body = add(box, "div");
  for (const line of panel.lines) {
    const changed = was && !was.has(JSON.stringify(line.parts));
    const row = add(body, "div", "", { class: changed ? "line changed" : "line", "data-tip": line.tip, "data-spot": line.spot });
    drawParts(row, line.parts);
  }
}

function drawParts(row, parts) {
  for (const part of parts) {
    drawPart(row, part);
    row.append(" ");
  }
}

function drawPart(row, part) {
  if (!part.chip) return add(row, part.bold ? "b" : "span", part.label, { class: part.faint ? "faint" : null });
  const seat = part.tip?.match(/^Player (\d)$/)?.[1];
  const label = seat ? part.label.replace(seat, Number(seat) + firstSeat) : part.label;
  const chip = add(row, "span", label, { class: part.round ? "chip round" : "chip", "data-tip": part.tip, "data-spot": part.spot });
  Object.assign(chip.style, { background: part.fill, color: part.ink });
}

function drawScoreSheet(game, rows) {
  const table = add(byId("panels"), "table", "", { id: "score-sheet" });
  add(table, "caption", "Score sheet");
  const head = add(add(table, "thead"), "tr");
  add(head, "td").style.width = "auto";
  game.agents.forEach((name, seat) => (add(head, "th", shortName(seat), { "data-tip": name }).style.color = game.colours[seat]));
  const body = add(table, "tbody");
  for (const [source, amounts] of rows) {
    const row = add(body, "tr");
    add(row, "th", source);
    for (const amount of amounts) add(row, "td", amount);
  }
}

// Lights these spots, and no others, as buttons.
function light(spots) {
  for (const ring of byId("board").querySelectorAll(".ring.can")) ring.remove();
  for (const thing of spotsIn(byId("table"))) {
    const lit = spots.has(thing.dataset.spot);
    thing.classList.toggle("lit", lit);
    thing.classList.remove("pointed");
    lit ? thing.setAttribute("role", "button") : thing.removeAttribute("role");
    if (lit && thing instanceof SVGElement) {
      thing.setAttribute("aria-label", thing.dataset.spot);
      addRing(thing, "can");
    }
    if (lit) thing.closest("details")?.setAttribute("open", "");
  }
  inspect(inspecting);
  revealInPanels(byId("panels").querySelector(".lit"));
}

// Only the panels scroll. `scrollIntoView` would move the page too, away from the prompt.
function revealInPanels(thing) {
  if (!thing) return;
  const panels = byId("panels");
  const box = thing.getBoundingClientRect();
  const top = byId("jumps").getBoundingClientRect().bottom + (byId("pinned")?.offsetHeight ?? 0);
  const bottom = panels.getBoundingClientRect().bottom;
  if (box.bottom > bottom) panels.scrollTop += box.bottom - bottom + 20;
  else if (box.top < top && !thing.closest(".own")) panels.scrollTop -= top - box.top;
}

function pointAt(spots) {
  for (const thing of spotsIn(byId("table"))) thing.classList.toggle("pointed", spots.includes(thing.dataset.spot));
  showReach(spots.length === 1 ? byId("board").querySelector(".pointed") : null);
}

// Shades what a thing bears on, such as the row that a slot faces.
function showReach(thing) {
  for (const ring of byId("board").querySelectorAll(".ring.reached")) ring.remove();
  const reach = thing?.dataset.reach?.split("\n") ?? [];
  for (const other of spotsIn(byId("board"))) if (reach.includes(other.dataset.spot)) addRing(other, "reached");
}

// The keyboard always reaches what is lit. While inspecting, it reaches all that has a tip.
function inspect(on) {
  inspecting = on;
  for (const thing of document.querySelectorAll(":is(#board, #panels) :is([data-tip], [data-spot]):not(summary)")) {
    on || thing.matches(".lit") ? thing.setAttribute("tabindex", 0) : thing.removeAttribute("tabindex");
  }
}

function toggleInspecting() {
  inspect(!inspecting);
  notice(inspecting ? "Tab now reaches every piece, which explains itself. Press i again to stop." : null);
}

function showTip(event) {
  const thing = event.target.closest?.("[data-tip]");
  if (event.target.closest?.("#board")) showReach(event.target.closest("[data-reach]") ?? byId("board").querySelector(".pointed"));
  const text = thing && [thing.dataset.tip, moreAbout(thing.closest(".lit")?.dataset.spot)].filter(Boolean).join("\n\n");
  if (!text) return hideTip();
  const tip = byId("tip");
  tip.textContent = renumbered(text);
  tip.hidden = false;
  tip.style.left = tip.style.top = 0;
  const box = thing.getBoundingClientRect();
  const top = box.bottom + tip.offsetHeight + 10 < innerHeight ? box.bottom + 6 : box.top - tip.offsetHeight - 6;
  tip.style.left = `${Math.max(4, Math.min(box.left, innerWidth - tip.offsetWidth - 4))}px`;
  tip.style.top = `${Math.max(4, top)}px`;
}

function hideTip() {
  byId("tip").hidden = true;
}

document.addEventListener("pointerover", showTip);
document.addEventListener("focusin", showTip);
document.addEventListener("keydown", (event) => event.key === "Escape" && hideTip());

const isShown = ({ only }, viewer) => viewer === null || only === null || only === viewer;

// Adds a line to the log, with what the viewer may see of it.
function addEntry(game, entry, position, viewer) {
  const item = add(byId("log"), "li");
  // Where choices are secret, a seat's view has an action look the same whether or not it was a step of its own.
  const isPlain = game.secret_choices && viewer !== null;
  if (entry.player !== null && !isPlain) item.style.setProperty("--seat", game.colours[entry.player]);
  if (isShown(entry, viewer)) add(item, "b", position && !isPlain ? `${position}. ${entry.title}` : entry.title);
  for (const event of entry.events.filter((each) => isShown(each, viewer))) {
    add(item, event.is_action ? "b" : "div", event.text, { class: event.major ? "major" : null });
  }
  if (game.undone.includes(position)) add(item, "div", game.taken_back, { class: "undone" });
  return item;
}

function markEntry(position) {
  byId("log").querySelector("[aria-current]")?.removeAttribute("aria-current");
  byId("log").children[position].setAttribute("aria-current", "step");
  scrollLog();
}

function scrollLog() {
  const [log, item] = [byId("log"), byId("log").querySelector("[aria-current]")];
  if (item) log.scrollTop = item.offsetTop - Math.max(0, (log.clientHeight - item.offsetHeight) / 2);
}

new ResizeObserver(scrollLog).observe(byId("log"));
