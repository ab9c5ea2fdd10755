// Plays every built-in game with the types that openapi-typescript generates.

import createClient from "openapi-fetch";
import type { components, paths } from "./parlour.js";

declare const process: { argv: string[] };

type Schemas = components["schemas"];
type Game = Schemas["Game"];
type Player = ReturnType<typeof createClient<paths>>;

const baseUrl = process.argv[2];
const KEEP = [0, 2, 4];

function same(found: unknown, wanted: unknown) {
  if (JSON.stringify(found) !== JSON.stringify(wanted)) throw new Error(`${JSON.stringify(found)} is not ${JSON.stringify(wanted)}`);
}

async function ok<T>(call: Promise<{ data?: T; error?: { detail: string } }>): Promise<T> {
  const { data, error } = await call;
  if (data === undefined) throw new Error(error?.detail);
  return data;
}

async function guest(): Promise<Player> {
  const { access } = await ok(createClient<paths>({ baseUrl }).POST("/api/v1/auth/guest", { body: {} }));
  return createClient<paths>({ baseUrl, headers: { Authorization: `Bearer ${access}` } });
}

const about = (id: string) => ({ params: { path: { id } } });

function choose(game: Game): Schemas["SentAction"] {
  if (!game.you) throw new Error("A player has a seat.");
  switch (game.kind) {
    case "pig":
      return game.state.round_score >= 10 ? { type: "hold" } : { type: "roll" };
    case "cucumbers":
      return { type: "play", card: game.you.legal_actions[0].card };
    case "yahtzee": {
      const { rolls } = game.state.cards[game.you.seat];
      if (rolls < 2) return rolls ? { type: "roll", keep: KEEP } : { type: "roll" };
      const boxes = game.you.legal_actions.filter((action) => action.type === "score");
      return { type: "score", box: boxes[0].box };
    }
    default:
      // This compiles only if the installed example is in the union, and nothing else is left.
      throw new Error(`Nobody asked for ${game.kind satisfies "spades"}.`);
  }
}

async function move(player: Player, seat: number, game: Game) {
  const action = choose(game);
  const played = await ok(player.POST("/api/v1/games/{id}/moves", { ...about(game.id), body: { action, move: game.you?.moves } }));
  if ("keep" in action) {
    const kept = (moment: Game) => KEEP.map((place) => (moment.kind === "yahtzee" ? moment.state.cards[seat].dice?.[place] : Number.NaN));
    same(kept(played.game), kept(game));
    same(played.entry.action, { type: "roll", keep: KEEP });
  }
}

async function refused(player: Player, game: Game, code: Schemas["MakeMoveProblem"]["code"]) {
  const { error } = await player.POST("/api/v1/games/{id}/moves", { ...about(game.id), body: { action: choose(game) } });
  // @ts-expect-error: no move is refused with this code.
  same(error?.code === "table_full", false);
  same(error?.code, code);
}

async function play(players: Player[], table: Schemas["NewInvite"]) {
  const invite = await ok(players[0].POST("/api/v1/invites", { body: { ...table, open_seats: 1 } }));
  const { game: id } = await ok(players[1].POST("/api/v1/invites/{id}/accept", { ...about(invite.id), body: {} }));
  if (!id) throw new Error("A full table starts its game.");
  let seat = 0;
  let game: Game = await ok(players[seat].GET("/api/v1/games/{id}", about(id)));
  let first = game;
  while (game.status === "active") {
    if (game.seats[seat].awaiting) {
      if (game.seq === 0) first = game;
      if (game.seq === 0 && !game.seats[1 - seat].awaiting) await refused(players[1 - seat], game, "not_your_turn");
      await move(players[seat], seat, game);
    } else {
      seat = 1 - seat;
    }
    game = await ok(players[seat].GET("/api/v1/games/{id}", about(id)));
  }
  same([game.kind, game.end_reason], [table.kind, "completed"]);
  await refused(players[0], first, "game_over");
  console.log(`TypeScript played ${game.kind} in ${game.seq} moves.`);
}

const players = [await guest(), await guest()];
await play(players, { kind: "pig", options: { winning_score: 20 } });
await play(players, { kind: "cucumbers" });
await play(players, { kind: "yahtzee", options: { joker: "forced" } });
const { results } = await ok(players[0].GET("/api/v1/games"));
same(
  results.flatMap((game) => (game.available && game.kind === "pig" ? [game.options.winning_score] : [])),
  [20],
);
