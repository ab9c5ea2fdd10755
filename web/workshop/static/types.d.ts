// What the page and the server say to each other, as web/workshop/shapes.py declares it, and what the page and its frames say.

declare namespace Workshop {
  type Move =
    | { type: "play"; seat: number; action: Api.Action }
    | { type: "bot"; seat: number; level?: string }
    | { type: "undo" | "resign"; seat: number }
    | { type: "withdraw"; seats: number[]; reason: string }
    | { type: "end"; reason: string };
  type Step = Move & { dice?: number[]; events?: Api.Event[] | null };
  type Script = {
    seats?: number | null;
    options?: Values;
    seed?: number;
    secret?: string | null;
    nonces?: string[];
    version?: number | null;
    dice?: number[];
    events?: Api.Event[] | null;
    steps: Step[];
  };
  type Question = { script?: Script; record?: string; sample?: number; at?: number | null; name?: string };

  type Fault = { message: string; file?: string | null; line?: number | null; source?: string | null; traceback?: string | null };
  type Problem = Fault & { kind: "code" | "refused" | "input"; seq?: number | null };
  type Difference = { seq: number; was: Api.Event[]; now: Api.Event[] | null };
  type Viewer = { seat: number | null; game: Api.Game; log: Api.Entry[] };
  type Leak = { seat: number | null; message: string };
  type Position = { at: number; last: number; state: Values; events: Api.Event[]; dice: number[]; viewers: Viewer[]; leaks: Leak[] };
  type Answer = {
    rules: Api.Rules | null;
    bots: string[];
    script: Script | null;
    position: Position | null;
    differs: Difference | null;
    problem: Problem | null;
    saved: string | null;
  };
  type Stamps = { rules: string; board: string; source: string };

  type Balance = { running: boolean; report: Report | null; problem: string | null };
  /** The arena's report on the game itself, from games/arena/report.py. */
  type Report = {
    games: number;
    played_out: number;
    sides: number[];
    forfeits: { seed: number; reason: string }[];
    unfinished: number[];
    seats: number[];
    seat_intervals: number[][];
    seat_verdict: string | null;
    first_mover: number | null;
    first_mover_interval: number[] | null;
    first_mover_verdict: string | null;
    ties: number | null;
    length: Length | null;
    actions: { type: string; offered: number; chosen: number; never_chosen: Api.Action[] }[];
  };
  type Length = { mean: number; shortest: number; median: number; longest: number; histogram: { low: number; high: number; games: number }[] };

  /** A script, and the entry of it that is shown. Null is the last. */
  type Place = { script: Script; at: number | null };
  type Values = Record<string, unknown>;
  /** The parts of JSON Schema that forms are made from. */
  type Schema = {
    type?: string;
    description?: string;
    default?: unknown;
    enum?: unknown[];
    minimum?: number;
    maximum?: number;
    anyOf?: Schema[];
    oneOf?: Schema[];
    required?: string[];
    properties?: Record<string, Schema>;
  };

  /** All that a frame is given. `record` is the log with nothing hidden, once the game is over. */
  type Sight = Viewer & { rules: Api.Rules; record: Api.Entry[] | null };
  type FromFrame =
    | { type: "ready" }
    | { type: "height"; height: number }
    | { type: "told"; text: string }
    | { type: "play"; action: Api.Action }
    | { type: "fault"; fault: Fault | null };
}
