export interface State {
  round: number;
  turn: number | null | undefined;
  tricks: number;
  trick: { seat: number; card: number }[];
  taker: number | null;
  /** The latest finished trick. `equals` counts the cards as high as the one that took it. */
  taken: { seat: number; card: number; equals: number } | null;
  /** What the latest seventh trick cost. */
  cost: { seat: number; cucumbers: number; doubled: boolean } | null;
  leader: number | null;
  dealt: number[];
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

/** `tapped` has the places in the hand that the viewer played from. `refused` names the trick in which they tapped a card that they could not play. */
type Scratch = { tapped: { round: number; place: number }[]; refused: string };
/** A sentence, in which a number stands for that seat's name. */
export type Words = (string | number)[];
export type Cucumbers = Board<{ state: State; event: Event; action: { type: "play"; card: number }; options: Api.Options; scratch: Scratch }>;
