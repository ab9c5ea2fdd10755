interface State {
  round: number;
  turn: number | null | undefined;
  tricks: number;
  trick: { seat: number; card: number }[];
  taker: number | null;
  hand: number[];
  dealtIn: boolean[];
  cucumbers: number[];
  out: boolean[];
}
type Event =
  | { type: "round_started"; round: number; leader: number }
  | { type: "dealt"; seat: number; hand: number[] }
  | { type: "played"; seat: number; card: number; automatic: boolean }
  | { type: "trick_taken"; seat: number; card: number }
  | { type: "cucumbers_taken"; seat: number; cucumbers: number; doubled: boolean; total: number }
  | { type: "knocked_out"; seat: number };

export type Cucumbers = Board<{ state: State; event: Event; action: { type: "play"; card: number }; options: Api.Options; scratch: object }>;
