// Two-dice Pig on boardgame.io: node server.js PORT [DATABASE_URL]

const { PostgresStore } = require("bgio-postgres");
const { Server } = require("boardgame.io/server");

const [port, databaseUrl] = process.argv.slice(2);

function roll({ G, random, events }) {
  G.dice = random.D6(2);
  const bust = G.dice.every((die) => die === 6);
  G.round = bust ? 0 : G.round + G.dice[0] + G.dice[1];
  if (bust) events.endTurn();
}

function hold({ G, ctx, events }) {
  G.scores[ctx.currentPlayer] += G.round;
  G.round = 0;
  events.endTurn();
}

const pig = {
  name: "pig",
  // Parlour has no undo, and keeping its stack would only slow the peer.
  disableUndo: true,
  setup: () => ({ scores: [0, 0], round: 0, dice: null }),
  moves: { roll, hold },
  endIf: ({ G }) => G.scores.some((score) => score >= 10000) || undefined,
};

const db = databaseUrl && new PostgresStore(databaseUrl, { logging: false });
Server({ games: [pig], db, origins: ["http://127.0.0.1"] }).run({ port: { port: Number(port), host: "127.0.0.1" } }, () =>
  console.log(`running at http://127.0.0.1:${port}`),
);
