// The start page: a new game, and the saved ones.
const HUMAN = "human";
const RIVALS = {
  heuristic: "quick rules of thumb",
  ppo: "the trained network",
  guided: "that network with search",
  mcts: "tree search",
  random: "any legal move",
};

function addField(parent, label) {
  const field = add(parent, "label", "", { class: "field" });
  add(field, "span", label);
  return field;
}

// A choice of who sits in each seat. Gives a function that reads them.
function addSeats(parent, rivals, names) {
  const about = (name) => RIVALS[name.match(/^([a-z]+)-v\d+$/)?.[1]];
  const options = [[HUMAN, "A person at this screen"], ...rivals.map((name) => [name, about(name) ? `${name}: ${about(name)}` : name])];
  const known = (name) => (name === HUMAN || rivals.includes(name) ? name : rivals[0]);
  const selects = names.map((name, seat) => addSelect(addField(parent, `Player ${seat}`), options, known(name), { id: `seat-${seat}` }));
  return () => selects.map((select) => select.value);
}

// Gives a function that reads them.
function addOptions(parent, game) {
  const inputs = game.options.map(({ name, help, value }) => {
    const field = addField(parent, name.replaceAll("_", " "));
    const input = add(field, "input", "", typeof value === "boolean" ? { name, type: "checkbox", checked: value } : { name, value });
    add(field, "small", help);
    return input;
  });
  const field = game.generated ? addField(parent, "generated pack") : null;
  const pack = field && add(field, "input", "", { name: "pack", type: "number", min: 0 });
  if (field) add(field, "small", "a seed for other components; leave it empty for the usual ones");
  return () => ({
    options: Object.fromEntries(inputs.map((input) => [input.name, input.type === "checkbox" ? input.checked : input.value])),
    pack: pack?.value ? pack.valueAsNumber : null,
  });
}

function drawNewGame(form, games) {
  add(form, "h2", "New game");
  const chosen = addSelect(addField(form, "Game"), games.map(({ id, title }) => [id, title]), games[0].id, { id: "game" });
  const body = add(form, "div");
  add(form, "button", "Start", { id: "begin", class: "main" });
  let readSeats, readOptions;

  function drawGame() {
    const game = games[chosen.selectedIndex];
    firstSeat = game.first_seat;
    body.replaceChildren();
    add(body, "p", game.goal, { class: "faint" });
    const count = addSelect(addField(body, "Players"), game.counts.map((each) => [each, each]), game.players, { id: "players" });
    const seats = add(body, "div");
    const drawSeats = (names) => {
      seats.replaceChildren();
      readSeats = addSeats(seats, game.rivals, Array.from({ length: count.value }, (_, seat) => names[seat] ?? game.rivals[0]));
    };
    count.addEventListener("change", () => drawSeats(readSeats()));
    drawSeats([HUMAN]);
    const more = add(body, "details", "", { hidden: !(game.options.length || game.generated) });
    add(more, "summary", "Options");
    readOptions = addOptions(more, game);
  }

  chosen.addEventListener("change", drawGame);
  drawGame();
  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    byId("begin").disabled = true;
    try {
      visit({ game: (await ask("new", { game: chosen.value, seats: readSeats(), ...readOptions() })).id });
    } catch (refusal) {
      byId("begin").disabled = false;
      throw refusal;
    }
  });
}

function drawSaved(section, games, { saved, older }) {
  add(section, "h2", "Saved games");
  const file = add(addField(section, "Open a replay"), "input", "", { id: "upload", type: "file", accept: ".json" });
  file.addEventListener("change", async () => file.files.length && visit({ game: (await ask("upload", file.files[0])).id, review: "" }));
  if (!saved.length) add(section, "p", "None yet. Every move that you make is saved here.", { class: "faint" });
  listSaved(section, games, { saved, older });
}

function addSavedGame(section, games, game) {
  const row = add(section, "div", "", { class: "saved" });
  const words = add(row, "div");
  if (game.damaged) add(words, "b", "A damaged file");
  else {
    const offered = games.find(({ id }) => id === game.game);
    add(words, "b", offered?.title ?? game.game);
    const standing = game.result || (game.going ? `Unfinished, after ${game.steps} of your moves.` : "Unfinished.");
    add(words, "div").textContent = renumbered(standing, offered?.first_seat ?? 0);
    add(words, "small", game.agents.join(", "));
  }
  add(words, "small", `${game.id}, ${new Date(game.saved).toLocaleString()}`);
  if (game.going) addButton(row, "Go on", () => visit({ game: game.id }), { class: "main" });
  addButton(row, game.damaged ? "Why" : "Review", () => visit({ game: game.id, review: "" }));
  const remove = () => ask(`games/${game.id}/delete`).then(() => row.remove());
  addButton(row, "Delete", () => confirmFirst(`Delete ${game.id}?`, "Its file is removed for good.", "Delete it", remove));
}

function listSaved(section, games, { saved, older }) {
  for (const game of saved) addSavedGame(section, games, game);
  if (older === null) return;
  const more = addButton(section, "Older games", async () => {
    more.remove();
    listSaved(section, games, await ask("start", { skip: section.querySelectorAll(".saved").length }));
  }, { id: "older" });
}

async function showStart() {
  const { games, ...shelf } = await ask("start");
  drawNewGame(add(byId("start"), "form"), games);
  drawSaved(add(byId("start"), "section"), games, shelf);
  byId("start").hidden = false;
}
