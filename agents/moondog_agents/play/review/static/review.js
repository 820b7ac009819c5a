// Steps through a game. Position n is the one after n steps.
const PLAY_MILLISECONDS = 500;
const REVIEW_KEYS = "Left and right move a step, up and down a player's turn. Home and End jump, and Space plays. " +
  "Yellow marks what the step changed. Point at anything, or press i and then Tab, to see what it is.";

class Review {
  // `source` has `frame(position, viewer)` and `analysis()`, which may take their time, and perhaps
  // `tools(review, row)` and `moved(review)`.
  constructor(game, source) {
    Object.assign(this, { game, source, last: game.log.length - 1, position: 0, furthest: 0, timer: null, analysis: null });
    firstSeat = game.first_seat;
    const asked = address.get("seat");
    this.viewer = game.viewers.find((seat) => String(seat) === asked) ?? game.viewers[0];
    this.drawDesk();
    this.writeLog();
    shortcuts = {
      ArrowLeft: () => this.go(this.position - 1),
      ArrowRight: () => this.go(this.position + 1),
      ArrowUp: () => this.passTurn(-1),
      ArrowDown: () => this.passTurn(1),
      Home: () => this.go(0),
      End: () => this.go(this.last),
      " ": () => this.toggle(),
      i: toggleInspecting,
    };
    addEventListener("resize", () => this.plot());
    byId("table").hidden = false;
    this.go(address.get("step") === "end" ? this.last : Number.parseInt(address.get("step")) || 0);
    this.plot();
    source.analysis().then((analysis) => {
      this.analysis = analysis;
      this.plot();
      this.showMove();
    });
  }

  drawDesk() {
    const tools = emptied("tools");
    const views = this.game.viewers.map((seat) => [String(seat), seat === null ? "Spectator's view" : `Player ${seat}'s view`]);
    const select = addSelect(tools, views, this.viewer, { id: "viewer", "aria-label": "Whose view" });
    select.addEventListener("change", () => {
      this.viewer = this.game.viewers[select.selectedIndex];
      address.set({ seat: this.viewer });
      select.blur();
      this.writeLog();
      this.go(this.position);
    });
    addButton(tools, "About", () => this.showAbout());
    this.source.tools?.(this, tools);

    const desk = emptied("desk");
    const row = add(desk, "div", "", { class: "row" });
    const stepping = { "data-passes-space": "" };
    addButton(row, "←", () => this.go(this.position - 1), { id: "back", "aria-label": "One step back", ...stepping });
    addButton(row, "Play", () => this.toggle(), { id: "play", ...stepping });
    addButton(row, "→", () => this.go(this.position + 1), { id: "forward", "aria-label": "One step on", ...stepping });
    const slider = add(row, "input", "", { id: "slider", type: "range", min: 0, max: this.last, "aria-label": "Step" });
    slider.addEventListener("input", () => this.go(slider.valueAsNumber));
    add(row, "output", "", { id: "position" });
    add(desk, "h3", "", { id: "plotted" });
    desk.appendChild(document.createElementNS("http://www.w3.org/2000/svg", "svg")).id = "chart";
    add(desk, "div", "", { id: "standings", class: "row" });
    add(desk, "div", "", { id: "costly", class: "row" });
    add(desk, "div", "", { id: "move" });
  }

  showAbout() {
    const body = openSheet(this.game.heading[0]);
    const seats = this.game.agents.map((name, seat) => `Player ${seat} is ${name}.`).join(" ");
    for (const text of [this.game.goal, seats, this.game.heading[1], REVIEW_KEYS]) add(body, "p", text);
  }

  writeLog() {
    emptied("log").className = "clickable";
    this.game.log.forEach((entry, position) => {
      addEntry(this.game, entry, position, this.viewer).addEventListener("click", () => this.go(position));
    });
  }

  // The analysis once it is known, and otherwise the scores.
  series() {
    if (this.analysis) {
      const { by, ranked_by, chances, costly } = this.analysis;
      const { name, label } = OUTLOOKS[ranked_by];
      const values = chances.flatMap(([, bySeat]) => bySeat);
      const title = `${name[0].toUpperCase()}${name.slice(1)}, by ${by}`;
      return { title, points: chances, low: Math.min(0, ...values), high: Math.max(1, ...values), label, marks: costly };
    }
    const scores = this.game.scores ?? [];
    const [low, high] = [scores.flat().reduce((a, b) => Math.min(a, b), 0), scores.flat().reduce((a, b) => Math.max(a, b), 1)];
    return { title: "Scores", points: [...scores.entries()], low, high, label: String, marks: [] };
  }

  plot() {
    this.plotted = this.series();
    byId("plotted").textContent = this.plotted.title;
    this.moveCursor = drawChart(byId("chart"), this.game, this.plotted, this.last, (position) => this.go(position));
    const costly = emptied("costly");
    if (this.plotted.marks.length) add(costly, "span", "Costliest steps, the worst first:", { class: "faint" });
    for (const { step, player, loss } of this.plotted.marks) {
      const tip = `Player ${player} gave away about ${this.plotted.label(loss)}`;
      const button = addButton(costly, step, () => this.go(step), { "data-tip": tip, "data-passes-space": "" });
      button.style.setProperty("--seat", this.game.colours[player]);
    }
    this.showStandings();
  }

  showStandings() {
    this.moveCursor(this.position, this.furthest);
    const row = emptied("standings");
    const values = this.plotted.points.findLast(([position]) => position <= this.position)?.[1] ?? [];
    values.forEach((value, seat) => {
      const chip = add(row, "span", `${shortName(seat)}: ${this.plotted.label(value)}`, { class: "chip round", "data-tip": this.game.agents[seat] });
      Object.assign(chip.style, { background: this.game.colours[seat], color: "#fff" });
    });
  }

  get costlyHere() {
    return this.analysis?.costly.find(({ step }) => step === this.position);
  }

  // The step that led here: what it did, what it cost, and what else a network weighed.
  showMove() {
    const [box, entry] = [emptied("move"), this.game.log[this.position]];
    this.source.moved?.(this);
    if (this.position === this.last) add(box, "h2", this.game.ending.join(" "), { id: "ending" });
    if (isShown(entry, this.viewer)) add(box, "b", entry.title);
    byId("desk").scrollTop = 0;
    if (this.viewer !== null && this.viewer !== entry.player) return;
    if (entry.text && !entry.choices.some(([, , taken]) => taken)) add(box, "p", entry.text);
    const costly = this.costlyHere;
    if (costly) {
      const { name, label } = OUTLOOKS[this.analysis.ranked_by];
      add(box, "p", `About ${label(costly.loss)} more ${name} with: ${costly.better}`, { class: "verdict" });
    }
    const list = add(box, "div", "", { id: "choices" });
    for (const [text, probability, taken] of entry.choices ?? []) {
      const row = add(list, "div", "", { class: taken ? "taken" : null });
      add(row, "span", `${(100 * probability).toFixed(1)}%`);
      add(row, "span", text);
    }
  }

  async go(wanted) {
    const position = (this.position = Math.max(0, Math.min(this.last, wanted)));
    const viewer = this.viewer;
    this.furthest = Math.max(this.furthest, position);
    address.set({ step: position });
    byId("slider").value = position;
    byId("position").textContent = `${position} / ${this.last}`;
    if (position === this.last && this.timer) this.toggle();
    this.showMove();
    markEntry(position);
    if (this.plotted) this.showStandings();
    if (position >= this.game.pictured) {
      add(emptied("board"), "p", this.game.ending.at(-1));
      return emptied("panels");
    }
    byId("board").setAttribute("aria-busy", true); // it is dimmed if it falls behind the counter
    const [frame, before] = await Promise.all([position, position - 1].map((each) => each >= 0 && this.source.frame(each, viewer)));
    if (position !== this.position || viewer !== this.viewer) return;
    drawFrame(this.game, frame, before || null, viewer);
    byId("board").dataset.position = position;
    byId("board").removeAttribute("aria-busy");
  }

  passTurn(way) {
    const log = this.game.log;
    let next = this.position + way;
    while (next > 0 && next < this.last && log[next + 1].player === log[next].player) next += way;
    this.go(next);
  }

  toggle() {
    this.timer = this.timer ? clearInterval(this.timer) : setInterval(() => this.go(this.position + 1), PLAY_MILLISECONDS);
    byId("play").textContent = this.timer ? "Pause" : "Play";
  }
}
