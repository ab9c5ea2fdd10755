export type Picture = {
  deal: number;
  turn: number | null;
  /** The viewer's cards as they were dealt, and those that are left. */
  dealt: string[];
  hand: string[];
  sealed: boolean[];
  bids: (number | null)[];
  /** By seat. A finished trick stays on the table, with its `taker`, until the next lead. */
  trick: (string | null)[];
  /** Who led the trick on the table, or null if there is none. */
  leader: number | null;
  taker: number | null;
  /** Whether a spade has been played in this deal. */
  broken: boolean;
  taken: number[];
  scores: number[];
  bags: number[];
  /** What the latest finished deal added to each side's score. */
  gains: number[] | null;
};
type Event =
  | { type: "began"; deal: number; leader: number }
  | { type: "dealt"; seat: number; cards: string[] }
  | { type: "sealed"; seat: number }
  | { type: "promised"; seat: number; tricks: number }
  | { type: "opened"; bids: number[] }
  | { type: "played"; seat: number; card: string }
  | { type: "took"; seat: number }
  | { type: "scored"; scores: number[]; bags: number[] };

export type Action = { type: "bid"; tricks: number } | { type: "play"; card: string };
/** `refused` names the position in which the viewer tapped a card that they could not play. */
export type Spades = Board<{ state: Picture; event: Event; action: Action; options: { deals: number }; scratch: { refused: string } }>;
