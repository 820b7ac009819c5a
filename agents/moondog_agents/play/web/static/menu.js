// The choices of one decision: buttons in short steps, and the things on the table that stand for them.
const LONGEST_MENU = 9;

const leavesOf = (entries) => entries.flatMap((entry) => (entry.action === null ? leavesOf(entry.entries) : [entry]));

// The part of a menu that concerns one spot.
function pruned(entries, spot) {
  const leaves = leavesOf(entries).filter((leaf) => leaf.spots.includes(spot));
  if (leaves.length <= LONGEST_MENU) return leaves;
  const concerned = entries.filter((entry) => leavesOf([entry]).some((leaf) => leaves.includes(leaf)));
  return concerned.map((entry) => ({ ...entry, entries: pruned(entry.entries, spot) }));
}

class Menu {
  constructor(box, entries, refusals, choose) {
    Object.assign(this, { box, refusals, choose, steps: [{ entries }] });
    this.draw();
  }

  get step() {
    return this.steps.at(-1);
  }

  // What the lit spots stand for. After one is picked the others stay lit, so that they can be compared.
  get pointable() {
    return this.steps.findLast((step) => !step.spot).entries;
  }

  open(step) {
    if (this.step.spot && step.spot) this.steps.pop();
    this.steps.push(step);
    this.draw();
  }

  back() {
    if (this.steps.length > 1) this.steps.pop();
    this.draw();
  }

  pick(entry) {
    if (entry) entry.action === null ? this.open({ title: entry.label, entries: entry.entries }) : this.choose(entry.action);
  }

  // The first click shows what can be done there. Where that is one thing, a second click does it.
  // A finger cannot hover, so a tap only ever explains, with the thing's own `tip`.
  point(spot, tip, isTouch) {
    const entries = pruned(this.pointable, spot);
    const isOneClickAway = entries.length === 1 && !isTouch;
    if (this.step.spot === spot && isOneClickAway) return this.pick(entries[0]);
    this.open({ title: isOneClickAway ? "Click it again, or this button, to do it:" : "There you can:", entries, spot, note: isTouch && tip });
    if (isTouch) this.box.scrollIntoView({ block: "nearest" });
  }

  textAt(spot) {
    const leaves = leavesOf(this.pointable).filter((leaf) => leaf.spots.includes(spot));
    return leaves.length > 1 ? `Click to see the ${leaves.length} choices here.` : leaves.map((leaf) => `▶ ${leaf.label}`).join("");
  }

  showHint({ by, ranked_by, choices, why }) {
    const { name, label } = OUTLOOKS[ranked_by];
    const leaves = leavesOf(this.steps[0].entries);
    const entries = choices.map(([action, chance]) => ({ ...leaves.find((leaf) => leaf.action === action), chance: label(chance) }));
    this.steps.length = 1;
    this.open({ title: `The best choices, with your ${name} after each, judged by ${by}:`, entries, note: why });
    pointAt(entries[0].spots);
  }

  draw() {
    const { title, entries, spot, note } = this.step;
    const lit = new Set(leavesOf(this.pointable).flatMap((leaf) => leaf.spots));
    this.box.replaceChildren();
    add(this.box, "p", title ?? (lit.size ? "Pick anything outlined in blue, or choose here." : ""), { class: "advice" });
    const list = add(this.box, "div", "", { id: "entries" });
    entries.forEach((entry, index) => this.drawEntry(list, entry, index + 1));
    if (note) add(this.box, "p", note, { id: "note" });
    if (this.steps.length === 1 && this.refusals.length) this.drawRefusals();
    if (this.steps.length > 1) addButton(add(this.box, "div", "", { class: "row" }), "← Back", () => this.back(), { id: "up" });
    light(lit);
    pointAt([spot]);
    hideTip();
    byId("desk").scrollTop = 0;
    if (!(spot && document.activeElement.matches(".lit"))) byId("desk").focus({ preventScroll: true });
    settle();
  }

  drawRefusals() {
    const box = add(this.box, "details", "", { id: "refusals", open: this.refusals.length + this.step.entries.length <= 6 });
    add(box, "summary", `Not possible now (${this.refusals.length})`);
    for (const refusal of this.refusals) add(box, "p", refusal);
  }

  drawEntry(list, entry, number) {
    const leaves = leavesOf([entry]);
    const button = addButton(list, "", () => this.pick(entry), { class: "choice", "data-action": entry.action });
    add(button, "kbd", number);
    // The engine ends a description with the actions that it forces, and the net result. Those stand out.
    const [, own, forced, net] = entry.label.match(/^(.*?)(?:\. (Then, with no choice: .*?))?(?:\. (Net: .*))?$/s);
    const [, head, detail] = own.match(/^(.*?)(?:(?:[:.] | (?=\([^)]{24}))(.*))?$/s);
    const words = add(button, "span");
    add(words, "b", head);
    if (detail) add(words, "span", detail, { class: "detail" });
    if (forced) add(words, "span", forced, { class: "forced" });
    if (net) add(words, "span", net, { class: "net" });
    if (entry.action === null) add(button, "span", `${leaves.length} choices ›`, { class: "more" });
    if ("chance" in entry) add(button, "span", entry.chance, { class: "more chance" });
    for (const event of ["pointerenter", "focus"]) button.addEventListener(event, () => pointAt(leaves.flatMap((leaf) => leaf.spots)));
    for (const event of ["pointerleave", "blur"]) button.addEventListener(event, () => pointAt([this.step.spot]));
  }
}
