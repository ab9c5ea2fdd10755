// One round of load on either server: node load.js < job.json. Prints the latencies as JSON.
// A move counts as done when it is answered and both players have been told of it.

const { once, EventEmitter } = require("node:events");
const { readFileSync } = require("node:fs");
const http = require("node:http");
const { io } = require("socket.io-client");
const WebSocket = require("ws");

const job = JSON.parse(readFileSync(0));
const agent = new http.Agent({ keepAlive: true });

async function open(method, path, token, body) {
  const headers = { "Content-Type": "application/json", ...(token && { Authorization: `Bearer ${token}` }) };
  const [response] = await once(http.request(job.url + path, { method, headers, agent }).end(JSON.stringify(body)), "response");
  if (response.statusCode >= 300) throw new Error(`${path} answered ${response.statusCode}`);
  return response;
}

async function call(...request) {
  let text = "";
  for await (const part of await open(...request)) text += part;
  return JSON.parse(text);
}

/** Counts how far one player has been told. */
class Ear extends EventEmitter {
  seq = -1;

  hear(seq) {
    this.seq = seq;
    this.emit("news");
  }

  async reach(seq) {
    while (this.seq < seq) await once(this, "news");
  }
}

const pigMove = (number) => (number % 5 === 4 ? "hold" : "roll");

const CHOICES = {
  pig: (state, number) => [state.turn, { type: pigMove(number) }],
  cucumbers: (state, _number, hands) => [state.turn, { type: "play", card: Math.min(...hands[state.turn]) }],
  yahtzee(state, number) {
    const { rolls, boxes } = state.cards[number % 2];
    const box = Object.keys(boxes).find((name) => boxes[name] === null);
    return [number % 2, rolls === 3 ? { type: "score", box } : { type: "roll", keep: rolls ? [0, 1] : [] }];
  },
};

async function startGame(pair) {
  const options = job.kind === "pig" ? { winning_score: 10000 } : {};
  const invite = await call("POST", "/api/v1/invites", pair[0], { kind: job.kind, options, open_seats: 1, public: true });
  return (await call("POST", `/api/v1/invites/${invite.id}/accept`, pair[1])).game;
}

/** A socket that watches one game. It counts as told only by a push that has the game. */
async function watcher(token, id) {
  const [wire, ear] = [new WebSocket(`${job.url.replace("http", "ws")}/api/v1/socket`), new Ear()];
  let answer;
  ear.ask = (request) => {
    wire.send(JSON.stringify({ id: 1, ...request }));
    return new Promise((resolve) => {
      answer = resolve;
    });
  };
  wire.on("message", (data) => {
    const message = JSON.parse(data);
    if (message.type === "error") throw new Error(data);
    if (message.game) ear.game = message.game;
    if (message.game) ear.hear(message.game.seq);
    if (message.type === "ok") answer(message);
  });
  await once(wire, "open");
  await ear.ask({ type: "hello", token });
  await ear.ask({ type: "watch", game: id });
  return ear;
}

async function socket(pair) {
  const id = await startGame(pair);
  const ears = await Promise.all([...pair, ...(job.spectators ?? [])].map((token) => watcher(token, id)));
  return async (number) => {
    const hands = ears.slice(0, 2).map(({ game }) => game.you.legal_actions.map(({ card }) => card));
    const [seat, action] = CHOICES[job.kind](ears[0].game.state, number, hands);
    const { seq } = await ears[seat].ask({ type: "move", game: id, action, move: ears[seat].game.you.moves });
    await Promise.all(ears.map((ear) => ear.reach(seq)));
    return ears[0].game.status === "active";
  };
}

/** Only the bot's moves are counted. The person gives up each turn as soon as the rules allow. */
async function bot([token]) {
  const { id } = await call("POST", "/api/v1/games", token, { kind: "pig", options: { winning_score: 10000 }, bots: ["easy"] });
  const ear = await watcher(token, id);
  let { seq } = ear;
  return async () => {
    while (ear.seq === seq && ear.game.you.legal_actions.length) {
      ({ seq } = await ear.ask({ type: "move", game: id, action: ear.game.you.legal_actions.at(-1) }));
      await ear.reach(seq);
    }
    await ear.reach(++seq);
    return true;
  };
}

async function streams(pair) {
  const path = `/api/v1/games/${await startGame(pair)}`;
  const [ears, hands, moves] = [
    [new Ear(), new Ear()],
    [[], []],
    [0, 0],
  ];
  for (const seat of [0, 1]) {
    let rest = "";
    (await open("GET", `${path}/stream`, pair[seat])).on("data", (part) => {
      const lines = (rest + part).split("\n");
      rest = lines.pop();
      for (const entry of lines.filter((line) => line.startsWith("data: ")).map((line) => JSON.parse(line.slice(6)))) {
        for (const event of entry.events.filter((event) => event.seat === seat)) {
          if (event.type === "dealt") hands[seat] = event.hand;
          if (event.type === "played") hands[seat].splice(hands[seat].indexOf(event.card), 1);
        }
        ears[seat].hear(entry.seq);
      }
    });
    await ears[seat].reach(0);
  }
  let game = await call("GET", path, pair[0]);
  return async (number) => {
    const [seat, action] = CHOICES[job.kind](game.state, number, hands);
    ({ game } = await call("POST", `${path}/moves`, pair[seat], { action, move: moves[seat]++ }));
    await Promise.all(ears.map((ear) => ear.reach(game.seq)));
    return game.status === "active";
  };
}

async function peer() {
  const { matchID } = await call("POST", "/games/pig/create", null, { numPlayers: 2 });
  const players = [];
  let state;
  for (const playerID of ["0", "1"]) {
    const joined = await call("POST", `/games/pig/${matchID}/join`, null, { playerID, playerName: playerID });
    const [socket, ear] = [io(`${job.url}/pig`, { transports: ["websocket"], forceNew: true }), new Ear()];
    socket.on("update", (_, next) => {
      state = next;
      ear.hear(next._stateID);
    });
    socket.emit("sync", matchID, playerID, joined.playerCredentials, 2);
    state = await new Promise((resolve) => socket.once("sync", (_, info) => resolve(info.state)));
    players.push({ socket, ear, credentials: joined.playerCredentials });
  }
  return async (number) => {
    const [playerID, seq] = [state.ctx.currentPlayer, state._stateID];
    const { socket, credentials } = players[playerID];
    const payload = { type: pigMove(number), args: [], playerID, credentials };
    socket.emit("update", { type: "MAKE_MOVE", payload }, seq, matchID, playerID);
    await Promise.all(players.map(({ ear }) => ear.reach(seq + 1)));
    return true;
  };
}

/** Seconds that the server's core has been busy, whoever used it. */
function busy() {
  const line = readFileSync("/proc/stat", "utf8")
    .split("\n")
    .find((text) => text.startsWith(`cpu${job.core} `));
  const [user, nice, system, , , irq, softirq] = line.split(" ").slice(1).map(Number);
  return (user + nice + system + irq + softirq) / 100;
}

async function main() {
  const games = await Promise.all(job.pairs.map({ socket, streams, bot, peer }[job.protocol]));
  let playing = true;
  const logIn = async () => {
    while (playing) await call("POST", "/api/v1/auth/login", null, job.login);
  };
  const [latencies, began, busyBefore] = [[], performance.now(), busy()];
  const logins = Array.from({ length: job.login ? 16 : 0 }, logIn);
  await Promise.all(
    games.map(async (move) => {
      for (let number = 0, goesOn = true; goesOn && number < job.moves; number++) {
        const sent = performance.now();
        goesOn = await move(number);
        latencies.push(performance.now() - sent);
      }
    }),
  );
  const result = { latencies, seconds: (performance.now() - began) / 1000, cpu: busy() - busyBefore };
  // Logins left in the server's queue would be hashed during its next round, and slow that.
  playing = false;
  await Promise.all(logins);
  process.stdout.write(JSON.stringify(result), () => process.exit());
}

main();
