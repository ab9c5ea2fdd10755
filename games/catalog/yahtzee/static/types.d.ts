export interface Card {
  dice: number[];
  /** For each die, a key for the roll that last threw it. A die tumbles when its key changes. */
  thrown: string[];
  kept: number[];
  rolls: number;
  turns: Turn[];
}
type Scored = { type: "scored"; seat: number; turn: number; box: string; points: number; upper_bonus: number; yahtzee_bonus: number; total: number };
/** A filled box, with the dice that went in it. */
export type Turn = Scored & { dice: number[] };
export type Score = { type: "score"; box: string; points?: number; joker?: boolean; upper_bonus?: number; yahtzee_bonus?: number };
/** What the player has chosen for one roll: the dice to keep, and a box in which a zero awaits a second press. */
export type Choice = { roll?: string; keep: number[]; zero?: string };

type Event = { type: "rolled"; seat: number; turn: number; roll: number; dice: number[]; kept: number[] } | Scored;
type Action = { type: "roll"; keep?: number[] } | Score;
type Options = { joker: "any_box" | "free_choice" | "forced"; same_dice?: boolean };
/** `showing` names the roll on the table, and `hint` is the box that a hint chose for one roll. */
type Scratch = { showing: string; choice: Choice; hint: { roll?: string; box: string } };
type Types = { state: { mover: number; cards: Card[] }; event: Event; action: Action; options: Options; scratch: Scratch };

/** A roll and what its seat did next: kept some positions, or filled a box. `moment` is where the replay shows that roll. */
export type Throw = { moment: number; dice: number[]; keep?: number[]; scored?: Scored };

export type Moment = Board.Moment<Types>;
export type Scene = Board.Scene<Types>;
export type Yahtzee = Board<Types>;
