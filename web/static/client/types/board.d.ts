// The interface between the client and a game's static/board.js, whose default export is a `Partial<Board<…>>`.
// game/plain.js has the default for each part.
//
// Keys: a key presses the button whose `aria-keyshortcuts` has it. Show it in a <kbd> inside the button.
// Focus: after a move it goes to the element marked `data-next`, or else to the first enabled button.
// Names: the viewer's own is "You", in every language. A translated board tests for that with `isYou(name)`, and shows a name through its translator's `nameOf`.
// For a board in English alone, the kit has the grammar: `does(name, "leads")` gives "Ada leads" or "You lead"
// (also "is", "has", "was"), `whose(name)` gives "Ada's" or "Your", and `whom(name)` gives "Ada" or "you".
// Undo: the page has the button, and goes back to the picture from before the step. A board never gets the `undone` event.
// Layout: make nothing sticky or fixed. The CSS variable `--room` is the height of the part of the page that scrolls.

interface Board<T extends Board.Types = Board.Types> {
  /** The picture before any event. */
  start(game: Api.Game<T["options"]>): T["state"];
  /** The picture after one more event. The replay keeps every picture, so `state` must not be changed. A spectator's `viewer` is null. */
  fold(state: T["state"], event: Board.Event<T>, viewer: number | null): T["state"];
  /** The board's elements. It is called on every change, and the page is patched to match. */
  draw(scene: Board.Scene<T>): Child;
  /** How many milliseconds an event stays in view. `mine` says that the viewer's move caused it. */
  pause(event: Board.Event<T>, mine: boolean): number;
  /**
   * A tap acts only on the position that the player saw, unless this says that the player's last action may be repeated unseen, as a roll in Pig may.
   * It is asked when its button is tapped again too early, and once more when the move has been shown.
   */
  mayQueue(action: T["action"], scene: Board.Scene<T>): boolean;
  /** Whether this event of the player's own leaves them in the same turn. Any other drops the taps that `mayQueue` let wait. */
  keepsTurn(event: Board.Event<T>): boolean;
  /** How many turns a seat has completed. With it, the replay of a `simultaneous` game goes turn by turn, the viewer first, and not in the log's order. */
  turnOf: null | ((state: T["state"], seat: number) => number);
  /** Whether the board is not yet showing this event in `state`, so that the log must not tell it either. It hides nothing from the API. */
  withholds(event: Board.Event<T>, state: T["state"], game: Api.Game<T["options"]>): boolean;

  /** A sentence for one of the game's own events, for the log and for screen readers. */
  tell(event: T["event"], names: string[]): string;
  /** A few words for an action that `seat` could take in `state`, for hints and the analysis. */
  describe(action: T["action"], state: T["state"], seat: number): string;
  /** Sentences that explain the options. In the dialog for a new table, numbers arrive as text. */
  terms(options: T["options"]): string[];
  /** A final score with its unit. The default is "71 points". */
  points(score: number): string;
  /** A sentence for a hint's value. */
  outlook(value: number): string;
  /** Marks a hint on the board, by changing `scratch`. */
  suggest(action: T["action"], scratch: Partial<T["scratch"]>): void;
  /** What a finished game shows under its replay. `seek` puts the replay at one of the moments. */
  review(moments: Board.Moment<T>[], game: Api.Game<T["options"]>, names: string[], seek: (index: number) => void): Child;

  /** What chance decides, to follow "Verify the" and "Fair": "dice" unless the board says "deal", "tiles" or the like. The page translates "dice" and "deal", so translate only another word. */
  drawn: string;
  /** Pairs each random event with what the secret gives for it. With null, the page says that it cannot check the draws. */
  draws: null | ((events: Board.Event<T>[], chance: (label: string) => Board.Draw, game: Api.Game<T["options"]>) => AsyncIterable<Board.Check>);

  /** One short line for the home page. The default is the first sentence of the rules' summary. */
  tagline: string;
  /** The picture on the home page and on an invite. */
  art(): Child;
  /** The options that the browser offers first, where they differ from the API's defaults. */
  firstChoice: Partial<T["options"]>;
  /** Plain words for an option's values, as in `{ bust: { any_one: "Any 1 busts" } }`. A value with none shows its own name. */
  choices: Record<string, Record<string, string>>;
  /** How many bots "Play a bot" seats, unless the rules need more. */
  bots: number;
  /** Whether seats play at their own pace, so that a player need not wait for the others' moves to be shown. */
  simultaneous: boolean;
  /** For rules with `reveal`: at the end, the page fetches the moves that were hidden and folds the whole game again. */
  reveals: boolean;
}

declare namespace Board {
  /** What a game defines. `state` is the board's own picture of the game, and not the API's `state`. */
  type Types = { state: unknown; event: Api.Event; action: Api.Action; options: Api.Options; scratch: object };
  type Event<T extends Types> = T["event"] | Api.Started | Api.Withdrew | Api.Finished;

  /** One event of the log, with the seat whose move caused it, its sentence, and the picture after it. */
  type Moment<T extends Types = Types> = { seq: number; mover: number | null; event: Event<T>; text: string; state: T["state"] };

  interface Scene<T extends Types = Types> {
    /** The latest from the server, which may be ahead of `state`. */
    game: Api.Game<T["options"]>;
    state: T["state"];
    /** The moment after the one shown, in a replay or while the board catches up. */
    next: Moment<T> | undefined;
    /** Whether this is an earlier moment of a finished game. */
    replaying: boolean;
    /** When the replay is at a mistake: the seat that is about to move, and the better action, for the board to mark. */
    better?: { seat: number; action: T["action"] };
    /** By seat. The viewer's own is "You". */
    names: string[];
    /** The viewer's seat, or null for a spectator. */
    seat: number | null;
    /** Whether the viewer is still in a game that is going on. */
    playing: boolean;
    /** What the viewer may do now. It is empty while a move is being sent or shown, and for a moment after. */
    actions: T["action"][];
    play(action: T["action"]): Promise<void>;
    /** For what the player has chosen but not yet sent. It starts empty, and what JSON can hold of it survives a reload for the same move. Call `redraw` after changing it. */
    scratch: Partial<T["scratch"]>;
    redraw(): void;
  }

  /** The random numbers of one label, as docs/fairness.md defines them. */
  type Draw = { below(n: number): Promise<number>; dice(count: number): Promise<number[]>; shuffled<Card>(deck: Card[]): Promise<Card[]> };
  type Check = [event: Api.Event, shown: unknown, due: unknown];
}

/** What `h` takes as content. Null, undefined and false draw nothing. */
type Child = Node | string | number | false | null | undefined | Child[];
