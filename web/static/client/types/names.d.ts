// The client's names for the types in api.d.ts, which `make types` generates from the server's schema.

declare namespace Api {
  type Schemas = import("./api.js").components["schemas"];

  type User = Schemas["User"];
  type Me = Schemas["Me"];
  type Tokens = Schemas["Tokens"];
  type SignInWay = "guest" | "resume" | "login" | "register" | "google" | "oidc";
  /** A proxy's error has none of the fields. */
  type Problem = Partial<Schemas["Problem"]>;
  type Page<Item> = { results: Item[]; next: string | null };
  type ItemOf<Body> = Body extends Page<infer Item> ? Item : never;

  // Each game has its own options, actions and events.
  type Options = Schemas["Options"];
  type Action = Schemas["Action"];
  type Event = Schemas["Event"];

  // Every game has these events. A board must allow for a `reason` that it does not know.
  type Started = Schemas["StartedEvent"];
  type Withdrew = Omit<Schemas["WithdrewEvent"], "reason"> & { reason: string };
  type Finished = Omit<Schemas["FinishedEvent"], "reason"> & { reason: string };

  /** The parts of JSON Schema that the client reads. */
  type OptionSchema = { type?: string; title?: string; enum?: string[]; default?: string | number | boolean; minimum?: number; maximum?: number };
  type Rules = Schemas["Rules"] & { options_schema: { properties?: Record<string, OptionSchema> } };

  type Game<GameOptions = Options> = Omit<Schemas["Game"], "options"> & { options: GameOptions };
  type OwnGame = Game & { you: object };
  type Seat = Schemas["Seat"];
  type Occupant = Pick<Seat, keyof Seat & keyof InviteSeat>;
  type Fairness = Schemas["Fairness"];
  type Entry = Schemas["Entry"];
  type Ranking = Schemas["Ranking"];
  type Analysis = Schemas["Analysis"];
  type Decision = Schemas["Decision"];

  type Invite = Schemas["Invite"];
  type InviteSeat = Schemas["InviteSeat"];
  type Notice = Schemas["News"];

  type Tournament = Schemas["Tournament"];
  type Placing = Schemas["Standing"];
  type Pairing = Schemas["Pairing"];
  type RecordedPairing = Schemas["RecordedPairing"];
  type TournamentRecord = Schemas["TournamentRecord"] & { tournament: { fairness: { secret: string } } };

  type ChatMessage = Schemas["ChatMessage"];
  type ChatState = Schemas["ChatState"];
  type UnreadChat = Schemas["UnreadChat"];

  type Standing = Schemas["Row"];
  type RatingChange = Schemas["RatingChange"];
  type RatingPoint = Schemas["RatingPoint"];

  type PersonalToken = Schemas["PersonalToken"];
  type Webhook = Schemas["Webhook"];
  type Delivery = Schemas["Delivery"];

  /** With no `action`, it is an undo. */
  type Move = { action?: Action; move: number };
  /** On the socket, `game` answers a watch and `seq` a move. */
  type Reply = { id: number } & (Required<Schemas["OkMessage"]> | Schemas["ErrorMessage"]);
  type Push = Schemas["EntryMessage"] | Schemas["NoticeMessage"] | Schemas["ChatPush"] | Schemas["ChatRemovedPush"] | Schemas["ChangedPush"];

  /** Answers of which the client knows more than the schema says. */
  type Narrowed = {
    "GET /rules": Page<Rules>;
    "GET /rules/{kind}/{rules_version}": Rules;
    "GET /games": Page<OwnGame>;
    "GET /tournaments/{id}/record": TournamentRecord;
  };
  type Answers = Omit<Schemas["Answers"], keyof Narrowed> & Narrowed;

  /** The answer to a request such as `GET /games/${string}/log?after=3`, or `unknown`. */
  type Answer<Request> = Request extends `${infer Path}?${string}`
    ? Answer<Path>
    : Request extends keyof Answers
      ? Answers[Request]
      : AnswerTo<{ [Route in keyof Answers]: Fits<Request, Route> extends true ? Route : never }[keyof Answers]>;
  type AnswerTo<Route extends keyof Answers> = [Route] extends [never] ? unknown : Answers[Route];
  /** Whether a path fits a route such as "GET /games/{id}", segment by segment. */
  type Fits<Path, Route> = Route extends `${infer Pattern}/${infer Patterns}`
    ? Path extends `${infer Segment}/${infer Rest}`
      ? Segment extends Filled<Pattern>
        ? Fits<Rest, Patterns>
        : false
      : false
    : Path extends `${string}/${string}`
      ? false
      : Path extends Filled<Route>
        ? true
        : false;
  type Filled<Pattern> = Pattern extends `{${string}}` ? string : Pattern;
}
