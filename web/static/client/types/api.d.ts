// What the client reads from /api/v1. The server's own schema, at /api/schema, is the reference.

declare namespace Api {
  type User = { id: string; username: string; display_name: string; is_bot: boolean; deleted?: true };
  type Me = User & { email: string; guest: boolean; has_password: boolean };
  type Tokens = { access: string; refresh: string };
  type Problem = { status?: number; code?: string; detail?: string; errors?: Record<string, string[]> };
  type Page<Item> = { results: Item[]; next: string | null };

  // Each game has its own options, actions and events.
  type Options = Record<string, unknown>;
  type Action = { type: string; [detail: string]: unknown };
  type Event = { type: string; seat?: number; [detail: string]: unknown };

  // Every game has these events.
  type Started = { type: "started"; seats: number };
  type Withdrew = { type: "withdrew"; seat: number; reason: string };
  type Finished = { type: "finished"; reason: string; ranks: number[] | null; scores: number[] | null; lost?: boolean };

  type OptionSchema = { type?: string; title?: string; enum?: string[]; default?: string | number | boolean; minimum?: number; maximum?: number };
  interface Rules {
    open: boolean;
    kind: string;
    name: string;
    summary: string;
    min_seats: number;
    max_seats: number;
    options_schema: { properties?: Record<string, OptionSchema> };
    high_scores: boolean;
    bot_levels: string[];
    board: string | null;
    styles: string | null;
    how_to_play: string | null;
  }

  type Occupant = { side: number; seat: number; user: User | null; bot: string | null };
  type Seat = Occupant & { awaiting: boolean; out: boolean; deadline: string | null; rank: number | null; score: number | null; won: boolean | null };
  type Fairness = { commitment: string; nonces: string[]; secret: string | null };
  type Entry = { seq: number; seat: number | null; action: Action | null; events: Event[] };
  type Ranking = { ranked: boolean; unranked_reason: string | null; unranked_detail: string | null };
  interface Game<GameOptions = Options> extends Ranking {
    id: string;
    kind: string;
    available: boolean;
    options: GameOptions;
    status: "active" | "finished";
    public: boolean;
    seq: number;
    invite: string | null;
    tournament: string | null;
    turn_seconds: number | null;
    updated_at: string;
    seats: Seat[];
    you: { seat: number; moves: number; legal_actions: Action[] } | null;
    state: Record<string, unknown>;
    fairness: Fairness;
  }
  type OwnGame = Game & { you: object };

  type InviteSeat = Occupant & { status: "open" | "invited" | "accepted" | "declined" };
  interface Invite extends Ranking {
    id: string;
    status: "pending" | "started" | "declined" | "cancelled" | "expired";
    host: User;
    kind: string;
    options: Options;
    turn_seconds: number | null;
    ranked_only: boolean;
    public: boolean;
    quick: boolean;
    rematch_of: string | null;
    seats: InviteSeat[];
    commitment: string;
    url: string;
    game: string | null;
  }
  type Notice = { type: string; invite?: Invite; game?: string; tournament?: string };

  type Withdrawal = "left" | "removed" | "timed_out";
  interface Tournament {
    id: string;
    name: string;
    status: "open" | "running" | "finished" | "cancelled";
    end_reason: "completed" | "no_pairing" | "called_off" | "too_few_players" | null;
    organiser: User;
    kind: string;
    options: Options;
    format: "round_robin" | "swiss";
    round: number;
    rounds: number | null;
    turn_seconds: number;
    starts_at: string | null;
    public: boolean;
    ranked: boolean;
    url: string;
    fairness: { commitment: string; secret: string | null };
    players: number;
    games_left: number;
    you: { nonce: string; withdrawn: Withdrawal | null; game: string | null } | null;
  }
  type Placing = { rank: number; user: User; points: number; tiebreak: number; withdrawn: Withdrawal | null };
  type Pairing<Player = User> = { round: number; table: number; players: Player[]; game: string | null; points: number[] | null };
  type RecordedPairing = Pairing<number> & { fairness: Fairness | null };
  interface TournamentRecord {
    format: number;
    tournament: Tournament & { fairness: { secret: string } };
    players: { user: User; nonce: string }[];
    pairings: RecordedPairing[];
  }

  type Move = { action: Action; move: number };
  /** On the socket, `game` answers a watch and `seq` a move. */
  type Reply = { id: number; type: "ok"; game: Game; seq: number } | { id: number; type: "error"; problem: Problem };
  type Push = { type: "entry"; game_id: string; entry: Entry; game?: Game } | { type: "notice"; notice: Notice };

  type Decision = { seq: number; chosen: Action; best: Action; loss: number };
  type Sum = Record<"expected" | "luck" | "loss" | "others_luck" | "others_loss" | "ending" | "result", number>;
  type SeatReport = Sum & { seat: number; decisions: Decision[]; course: { seq: number; value: number }[] };
  type Analysis = { unit: "points" | "chance_to_win"; seats: SeatReport[] };

  type RatingChange = { seat: number; before: number; after: number };
  type RatingPoint = { game: string; rating: number; change: number };
  type KindStats = { played: number; wins: number; best_score: number | null; rating: number | null; history: RatingPoint[] };
  type Standing = { rank: number; user: User; value: number };

  type PersonalToken = { id: string; name: string; scopes: string[]; expires_at: string | null; last_used_at: string | null };
  type Webhook = { id: string; url: string; events: string[]; enabled: boolean; disabled_reason: string | null };
  interface Delivery {
    id: string;
    type: string;
    created_at: string;
    status: "pending" | "delivered" | "failed";
    attempts: number;
    last_error: string | null;
    next_attempt_at: string | null;
  }

  /** Each request with its answer. The first that matches counts. */
  type Routes = [
    ["GET /rules", Page<Rules>],
    [`GET /games?${string}`, Page<OwnGame>],
    [`GET /games/live?${string}` | `GET /users/${string}/games?${string}`, Page<Game>],
    [`GET /users?${string}` | "GET /me/opponents", Page<User>],
    [`GET /users/${string}/head-to-head`, { wins: number; losses: number; ties: number }],
    [`GET /games/${string}/analysis`, Analysis],
    [`GET /games/${string}/ratings`, { results: RatingChange[] }],
    [`GET /games/${string}/hint`, { action: Action; value: number | null }],
    [`GET /games/${string}/record`, Pick<Game, "id" | "kind" | "options" | "seats" | "fairness"> & { log: Entry[] }],
    [`POST /games/${string}/moves`, { game: Game; entry: Entry }],
    [`GET /games/${string}` | "POST /games" | `POST /games/${string}/resign`, Game],
    ["POST /invites/preview", Ranking],
    [`GET /invites?${string}`, Page<Invite>],
    [`GET /invites/${string}` | `POST /invites${string}`, Invite],
    [`GET /tournaments?${string}`, Page<Tournament>],
    [`GET /tournaments/${string}/standings?${string}`, Page<Placing>],
    [`GET /tournaments/${string}/pairings?${string}`, Page<Pairing>],
    [`GET /tournaments/${string}/record`, TournamentRecord],
    [`GET /tournaments/${string}` | `POST /tournaments${string}`, Tournament],
    ["POST /commitments", { commitment: string }],
    [`GET /leaderboards/${string}`, Page<Standing> & { me: Standing | null }],
    [`GET /users/${string}/stats`, { user: User; kinds: Record<string, KindStats> }],
    [`${"GET" | "PATCH"} /me/notifications`, { email: boolean; email_confirmed: boolean; push_key: string }],
    ["POST /me/push-subscriptions", { id: string }],
    ["GET /me/tokens", Page<PersonalToken>],
    ["POST /me/tokens", PersonalToken & { token: string }],
    ["GET /me/webhooks", Page<Webhook>],
    ["POST /me/webhooks", Webhook & { secret: string }],
    [`GET /me/webhooks/${string}/deliveries?${string}`, Page<Delivery>],
    [`POST /me/webhooks/${string}/test`, Delivery],
    ["GET /blocks", Page<User>],
    ["GET /me" | "PATCH /me" | "POST /me/claim" | "POST /me/bot", Me],
    [`POST /auth/${SignInWay}`, Tokens & { user: User }],
  ];
  type SignInWay = "guest" | "resume" | "login" | "register" | "google";
  type Answer<Request, Table = Routes> = Table extends [[infer Pattern, infer Body], ...infer Rest]
    ? Request extends Pattern
      ? Body
      : Answer<Request, Rest>
    : unknown;
  type ItemOf<Body> = Body extends Page<infer Item> ? Item : never;
}
