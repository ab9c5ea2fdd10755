type State = { scores: number[]; round: number; turn: number | null; dice: number[]; rolls: number; ended: Ended | null };
type Event = { type: "first_turn"; seat: number } | { type: "rolled"; seat: number; dice: number[]; round_score: number } | Ending;
type Ending = { type: "busted"; seat: number; lost: number; score: number } | { type: "held"; seat: number; points: number; score: number };
type Options = { winning_score: number; bust: "double_six" | "any_one"; casual: boolean };

/** How a turn ended. `wiped` says that a bust took banked points too. */
export type Ended = Ending & { wiped?: boolean };
export type Action = { type: "roll" | "hold" | "end" };
type Types = { state: State; event: Event; action: Action; options: Options; scratch: object };
export type Pig = Board<Types>;
export type Scene = Board.Scene<Types>;
