// A game in progress, from one person's seat.
const PACES = [[1500, "slow"], [700, "normal"], [200, "fast"], [0, "instant"]];
const HOW_TO_PLAY = [
  "Point at any piece, card or track to see what it is. On a touch screen, tap it.",
  "Blue outlines what you can act on. Click or tap it to see the cost and the yield, and then confirm. The numbered buttons hold the same choices, and act at once.",
  "A choice says all that it does: any steps that then leave you no choice, and under Net what you gain and lose in all.",
  "Yellow marks what has changed on the board and the panels since your last decision. Pick a panel's title to fold or unfold it.",
  "Keys: 1 to 9 choose, Backspace goes back, Space skips the rivals' turns, u undoes, y redoes, h gives a hint, r shows the rules. " +
    "Tab and Enter reach what is outlined; after i they reach every piece.",
];

class Play {
  constructor(id) {
    Object.assign(this, { id, view: null, menu: null, busy: false, skipping: false, timer: null, lastDecided: new Map() });
    this.drawTools();
    moreAbout = (spot) => (spot && this.menu?.textAt(spot)) || "";
    const point = (event) => {
      const spot = event.target.closest(".lit")?.dataset.spot;
      if (!spot || this.busy || (event.type === "keydown" && ![" ", "Enter"].includes(event.key))) return;
      event.preventDefault();
      this.menu.point(spot, event.target.closest("[data-tip]")?.dataset.tip, event.pointerType === "touch");
    };
    for (const event of ["click", "keydown"]) byId("table").addEventListener(event, point);
    addEventListener("focus", () => this.view && !byId("curtain") && this.send("view")); // another tab may have played on
    shortcuts = {
      Backspace: () => this.menu?.back(),
      Escape: () => this.menu?.back(),
      " ": () => this.skip(),
      u: () => byId("undo").click(),
      y: () => byId("redo").click(),
      h: () => byId("hint").click(),
      r: () => byId("rules").click(),
      i: toggleInspecting,
    };
    for (let number = 1; number <= LONGEST_MENU; number++) shortcuts[number] = () => this.menu?.pick(this.menu.step.entries[number - 1]);
    this.send("view");
  }

  drawTools() {
    const tools = emptied("tools");
    addButton(tools, "Undo", () => this.undo(), { id: "undo", disabled: true, "data-tip": "Takes back your last choice. The record will say so." });
    addButton(tools, "Redo", () => this.send("redo"), { id: "redo", disabled: true, "data-tip": "Plays again what was last taken back." });
    addButton(tools, "Hint", () => this.hint(), { id: "hint", disabled: true });
    addButton(tools, "Goal", () => this.showGoal(), { id: "goal" });
    addButton(tools, "Rules", () => showRules(this.id, this.view?.goal ?? ""), { id: "rules" });
    const paces = PACES.map(([milliseconds, name]) => [milliseconds, `Speed: ${name}`]);
    const pace = addSelect(tools, paces, localStorage.getItem("pace") ?? PACES[1][0], { id: "pace", "aria-label": "The rivals' pace" });
    pace.addEventListener("change", () => localStorage.setItem("pace", pace.value));
    addButton(tools, "Games", () => visit({}), { "data-tip": "Back to the start page. This game is saved." });
  }

  showGoal() {
    const body = openSheet("The goal");
    add(body, "p", this.view?.goal ?? "");
    add(body, "h2", "At this table");
    for (const line of HOW_TO_PLAY) add(body, "p", line);
  }

  undo() {
    const others = this.view.undo_erases;
    if (!others) return this.send("undo");
    const text = `Another person has made ${others === 1 ? "a move" : `${others} moves`} since your last one. Undo takes those back too, and Redo brings them back.`;
    confirmFirst("Do you all agree?", text, "Take them back", () => this.send("undo", { agreed: true }));
  }

  // One request at a time, so that no answer overtakes another.
  async exclusively(verb, fields) {
    if (this.busy) return null;
    this.busy = true;
    byId("table").setAttribute("aria-busy", true);
    try {
      return await ask(`games/${this.id}/${verb}`, { seat: this.view?.you, revision: this.view?.revision, ...fields });
    } finally {
      this.busy = false;
      byId("table").removeAttribute("aria-busy");
    }
  }

  async send(verb, fields = {}) {
    const view = await this.exclusively(verb, fields);
    if (!view || (verb === "view" && view.you === this.view?.you && String(view.revision) === String(this.view.revision))) return;
    if (view.stale && verb !== "advance") notice("This game had moved on, perhaps in another tab. Here it is now.");
    firstSeat = view.first_seat;
    // After a reload, anybody may be at the screen.
    if (!this.view && view.secrets) return this.handOver(view.you);
    this.show(view);
  }

  async hint() {
    const hint = await this.exclusively("hint");
    if (hint) hint.stale ? this.send("view") : this.menu?.showHint(hint);
  }

  skip() {
    this.skipping = this.view?.turn === "rival";
    if (this.skipping) this.send("advance", { all: true });
  }

  show(view) {
    const first = !this.view;
    // Each person is shown what has changed since their own last decision.
    if (this.view?.turn === "yours") this.lastDecided.set(this.view.you, this.view.frame);
    if (!this.lastDecided.has(view.you)) this.lastDecided.set(view.you, view.frame);
    settle();
    Object.assign(this, { view, menu: null });
    clearTimeout(this.timer);
    drawFrame(view, view.frame, this.lastDecided.get(view.you), view.you);
    const log = byId("log");
    while (log.children.length > view.log_start) log.lastChild.remove();
    view.log.forEach((entry, index) => addEntry(view, entry, view.log_start + index, view.you));
    byId("undo").disabled = !view.can_undo;
    byId("redo").disabled = !view.can_redo;
    byId("hint").disabled = view.turn !== "yours";
    const desk = emptied("desk");
    desk.dataset.turn = view.turn;
    desk.dataset.revision = view.revision;
    const status = view.frame.status.replace(`Player ${view.you} to `, `Player ${view.you}, your turn: `);
    add(desk, "h2", view.verdict === "You won." ? view.verdict : `${view.verdict} ${status}`.trim(), { id: "prompt", "aria-live": "polite" });
    if (view.turn !== "rival") this.skipping = false;
    if (view.turn === "yours") this.menu = new Menu(add(desk, "div", "", { id: "menu" }), view.menu, view.refusals, (action) => this.send("move", { action }));
    if (view.turn === "rival") this.watchRivals(desk);
    if (view.turn === "over") addButton(add(desk, "div", "", { class: "row" }), "Review the game", () => this.review(), { id: "review", class: "main" });
    markEntry(log.children.length - 1);
    if (view.turn === "other") view.secrets ? this.handOver(view.frame.player) : this.sitAt(view.frame.player);
    if (first && !localStorage.getItem(view.goal)) {
      localStorage.setItem(view.goal, "read");
      this.showGoal();
    }
  }

  watchRivals(desk) {
    const latest = add(desk, "div", "", { id: "latest", style: byId("log").lastChild.getAttribute("style") });
    latest.append(...[...byId("log").lastChild.childNodes].slice(0, 7).map((node) => node.cloneNode(true)));
    addButton(add(desk, "div", "", { class: "row" }), "Skip to my turn", () => this.skip(), { id: "skip", "data-passes-space": "" });
    desk.focus({ preventScroll: true });
    const pace = this.skipping ? 0 : Number(byId("pace").value);
    const advance = () => {
      if (this.busy || byId("sheet").open) this.timer = setTimeout(advance, 100);
      else this.send("advance", { all: pace === 0 || this.skipping });
    };
    this.timer = setTimeout(advance, pace);
  }

  review() {
    visit({ game: this.id, review: "", step: "end" });
  }

  sitAt(seat) {
    return this.send("view", { seat, revision: null });
  }

  // Takes all of the last person's view off the page, until the next one is alone with it.
  handOver(seat) {
    for (const id of ["board", "panels", "log", "desk"]) emptied(id);
    Object.assign(this, { view: { goal: this.view?.goal }, menu: null });
    byId("table").hidden = byId("undo").disabled = byId("redo").disabled = byId("hint").disabled = true;
    hideTip();
    // The curtain has the focus, and not its button, so that a stray Space or Enter lifts nothing.
    const curtain = add(document.body, "main", "", { id: "curtain", tabindex: -1 });
    curtain.focus();
    settle();
    add(curtain, "h2", `Pass the screen to Player ${seat}`);
    addButton(curtain, `I am Player ${seat}`, () => this.sitAt(seat).then(() => curtain.remove()), { class: "main" });
  }
}
