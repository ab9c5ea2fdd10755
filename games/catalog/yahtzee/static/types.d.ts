export interface Card {
  dice: number[];
  /** For each die, a key for the roll that last threw it. A die tumbles when its key changes. */
  thrown: string[];
  kept: number[];
  rolls: number;
  boxes: Record<string, number>;
  latest?: string;
  upperBonus: number;
  yahtzeeBonus: number;
  total: number;
}
type Event =
  | { type: "rolled"; seat: number; turn: number; roll: number; dice: number[]; kept: number[] }
  | { type: "scored"; seat: number; box: string; points: number; upper_bonus: number; yahtzee_bonus: number; total: number };
type Action = { type: "roll"; keep?: number[] } | { type: "score"; box: string; points?: number };
type Options = { joker: "any_box" | "free_choice" | "forced" };
type Types = { state: { mover: number; cards: Card[] }; event: Event; action: Action; options: Options; scratch: { dice: number[]; keep: Set<number> } };

export type Scene = Board.Scene<Types>;
export type Yahtzee = Board<Types>;
