// Opens the screen that the address names.
async function offerFork(id, review) {
  const { rivals } = await ask(`games/${id}/rivals`);
  const { game, costlyHere } = review;
  const position = costlyHere ? review.position - 1 : review.position; // a mistake is tried again, and not kept
  const body = openSheet(costlyHere ? `Try step ${review.position} again` : `Play on from step ${position}`);
  add(body, "p", "This starts a new game, and keeps the old one. The same chance will come, so its record is marked as after an undo.");
  const decider = game.log[position + 1]?.player;
  const hasPerson = costlyHere ? game.agents[decider] === HUMAN : game.agents.includes(HUMAN);
  const person = hasPerson ? -1 : ((costlyHere ? decider : (review.viewer ?? decider)) ?? 0);
  const readSeats = addSeats(body, rivals, game.agents.map((name, seat) => (seat === person ? HUMAN : name)));
  const problem = add(body, "p", "", { role: "alert" });
  const button = addButton(body, "Play on", async () => {
    button.disabled = true;
    try {
      visit({ game: (await ask(`games/${id}/fork`, { position, seats: readSeats() })).id });
    } catch (refusal) {
      problem.textContent = refusal.message;
      button.disabled = false;
    }
  }, { id: "begin", class: "main" });
  settle();
}

async function showReview(id) {
  const seat = Number.parseInt(address.get("seat"));
  const game = await ask(`games/${id}/story`, { seat });
  const frames = new Map();
  new Review(game, {
    frame(position, viewer) {
      const key = `${position} ${viewer}`;
      if (!frames.has(key)) frames.set(key, ask(`games/${id}/frame`, { position, seat: viewer }));
      return frames.get(key);
    },
    analysis: async () => (await ask(`games/${id}/analysis`, { seat }, { quietly: true })).analysis,
    moved: (review) => (byId("fork").textContent = review.costlyHere ? "Try this step again" : "Play on from here"),
    tools(review, tools) {
      addButton(tools, "Rules", () => showRules(id, game.goal));
      addButton(tools, "Play on from here", () => offerFork(id, review), { id: "fork" });
      addButton(tools, "Games", () => visit({}));
    },
  });
}

addButton(byId("tools"), "Games", () => visit({}));
if (address.get("game") === null) {
  emptied("tools");
  showStart();
} else if (address.get("review") === null) {
  new Play(encodeURIComponent(address.get("game")));
} else {
  showReview(encodeURIComponent(address.get("game")));
}
