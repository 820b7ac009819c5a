// Position n is the one after n steps. Texts from the replay are set only as textContent.
const byId = (id) => document.getElementById(id);
const PLAY_MILLISECONDS = 500;
const DASHES = ["", "6 3", "2 3", "8 3 2 3"];
const CHART = { left: 30, right: 334, top: 8, bottom: 100 };

async function unpack() {
  const bytes = Uint8Array.from(atob(byId("data").textContent), (char) => char.charCodeAt(0));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).json();
}

function add(parent, tag, text = "", attributes = {}) {
  const element = parent.appendChild(document.createElementNS(parent.namespaceURI, tag));
  element.textContent = text;
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  return element;
}

// Returns a function that moves the chart's cursor.
function drawChart(game, scores) {
  const chart = byId("chart");
  const all = scores.flat();
  const low = all.reduce((a, b) => Math.min(a, b), 0);
  const high = all.reduce((a, b) => Math.max(a, b), 1);
  const x = (position) => CHART.left + ((CHART.right - CHART.left) * position) / Math.max(1, scores.length - 1);
  const y = (score) => CHART.bottom - ((CHART.bottom - CHART.top) * (score - low)) / (high - low);
  for (const score of [low, high]) {
    add(chart, "path", "", { d: `M${CHART.left} ${y(score)}H${CHART.right}`, stroke: "#dde1e7" });
    add(chart, "text", score, { x: CHART.left - 4, y: y(score) + 4, "text-anchor": "end", "font-size": 11 });
  }
  let above = -Infinity;
  const finals = scores.at(-1);
  for (const seat of [...finals.keys()].sort((a, b) => finals[b] - finals[a])) {
    const points = scores.map((each, position) => `${x(position).toFixed(1)},${y(each[seat]).toFixed(1)}`).join(" ");
    const colour = game.colours[seat];
    add(chart, "polyline", "", { points, fill: "none", stroke: colour, "stroke-width": 2, "stroke-dasharray": DASHES[seat] });
    const beneath = finals.filter((score) => score <= finals[seat]).length - 1;
    above = Math.max(Math.min(y(finals[seat]) + 4, CHART.bottom + 6 - 11 * beneath), above + 11);
    add(chart, "text", `P${seat}`, { x: CHART.right + 3, y: above, fill: colour, "font-size": 11, "font-weight": "bold" });
  }
  const cursor = add(chart, "path", "", { stroke: "#1c2330" });
  return (position) => cursor.setAttribute("d", `M${x(position)} ${CHART.top}V${CHART.bottom}`);
}

function writeLog(game, go) {
  const entries = [["The deal", game.deal, null]];
  game.steps.forEach((step, index) => entries.push([`${index + 1}. Player ${step.player}: ${step.text}`, step.events, step.player]));
  return entries.map(([title, events, seat], position) => {
    const item = add(byId("log"), "li");
    if (seat !== null) item.style.borderColor = game.colours[seat];
    add(item, "b", title);
    for (const event of events) add(item, "div", event, { class: "faint" });
    item.addEventListener("click", () => go(position));
    return item;
  });
}

function showBoard(game, position) {
  const picture = game.pictures[position];
  if (picture) byId("board").innerHTML = picture.map((line) => game.lines[line]).join("");
  else byId("board").textContent = game.ending.at(-1);
}

function showChoices(step) {
  const panel = byId("choices");
  panel.replaceChildren();
  add(panel, "p", step ? `Player ${step.player}: ${step.text}` : "None.");
  for (const [text, probability, taken] of step?.choices ?? []) {
    const row = add(panel, "div", "", taken ? { class: "taken" } : {});
    add(row, "meter", "", { value: probability });
    add(row, "span", `${(100 * probability).toFixed(1)}%`);
    add(row, "span", text);
  }
}

function start(game) {
  const last = game.steps.length;
  const scores = [game.firstScores, ...game.steps.map((step) => step.scores)];
  const moveCursor = drawChart(game, scores);
  const items = writeLog(game, go);
  const standings = game.agents.map((_, seat) => add(byId("agents"), "div", "", { style: `border-color:${game.colours[seat]}` }));
  let position = 0;
  let timer = null;

  function go(wanted) {
    items[position].removeAttribute("aria-current");
    position = Math.max(0, Math.min(last, wanted));
    items[position].setAttribute("aria-current", "step");
    byId("log").scrollTop = items[position].offsetTop - byId("log").clientHeight / 3;
    byId("slider").value = position;
    byId("position").textContent = `${position} / ${last}`;
    standings.forEach((row, seat) => (row.textContent = `Player ${seat}, ${game.agents[seat]}: ${scores[position][seat]}`));
    moveCursor(position);
    showBoard(game, position);
    showChoices(game.steps[position]);
    if (position === last && timer) toggle();
  }

  function turn(way) {
    let next = position + way;
    while (next > 0 && next < last && game.steps[next].player === game.steps[next - 1].player) next += way;
    go(next);
  }

  function toggle() {
    timer = timer ? clearInterval(timer) : setInterval(() => go(position + 1), PLAY_MILLISECONDS);
    byId("play").textContent = timer ? "Pause" : "Play";
  }

  const keys = {
    ArrowLeft: () => go(position - 1),
    ArrowRight: () => go(position + 1),
    ArrowUp: () => turn(-1),
    ArrowDown: () => turn(1),
    Home: () => go(0),
    End: () => go(last),
    " ": toggle,
  };
  document.addEventListener("keydown", (event) => {
    const pressesButton = event.key === " " && event.target.tagName === "BUTTON";
    if (event.altKey || event.ctrlKey || event.metaKey || pressesButton || !keys[event.key]) return;
    event.preventDefault();
    keys[event.key]();
  });
  byId("back").addEventListener("click", keys.ArrowLeft);
  byId("forward").addEventListener("click", keys.ArrowRight);
  byId("play").addEventListener("click", toggle);
  byId("slider").max = last;
  byId("slider").addEventListener("input", (event) => go(event.target.valueAsNumber));
  document.title = byId("title").textContent = game.heading[0];
  byId("options").textContent = game.heading[1];
  for (const line of game.ending) add(byId("ending"), "p", line);
  go(0);
}

unpack().then(start, () => (byId("board").textContent = "This page is damaged, or the browser is too old for it."));
