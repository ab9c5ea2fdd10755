type Picture = {
  deal: number;
  turn: number | null;
  hand: string[];
  sealed: boolean[];
  bids: (number | null)[];
  /** By seat. A finished trick stays on the table, with its `taker`, until the next lead. */
  trick: (string | null)[];
  taker: number | null;
  taken: number[];
  scores: number[];
  bags: number[];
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
export type Spades = Board<{ state: Picture; event: Event; action: Action; options: { deals: number }; scratch: object }>;
