// Types that only the client's own modules share.

/** What a component draws. */
type Content = import("preact").ComponentChildren;
/** An element's attributes and handlers. `class` switches classes on and off. */
type Props = { class?: Record<string, unknown>; [name: string]: unknown };

/** The same for a board's plain elements. */
type Attributes = { class?: Record<string, unknown>; [handler: `on${string}`]: (event: never) => unknown; [name: string]: unknown };
type Handlers = Record<string, (event: Event) => void>;
/** The element for a tag such as "div.row.centred". */
type ElementFor<Tag> = Tag extends `${infer Name}.${string}`
  ? ElementFor<Name>
  : Tag extends keyof HTMLElementTagNameMap
    ? HTMLElementTagNameMap[Tag]
    : Element;
/** A form's values, by name. */
type Fields = Record<string, string>;
/** The `data-` attributes of <main>. */
type PageData = Record<string, string>;
type SendOptions = { method?: string; body?: object; token?: string; signal?: AbortSignal; keepalive?: boolean };

/** What follows one game. */
interface Watcher {
  id: string;
  /** The newest game that it has. */
  game: Api.Game;
  /** The `seq` of the last entry that it has, or -1. */
  after(): number;
  /** It has the game's last entry. */
  finished(): boolean;
  /** It must ignore an entry that is not the next one, and a game that is older than its own. */
  onNews(entries: Api.Entry[], game?: Api.Game): void;
}
interface NoticeListener {
  /** Notices have started, or started again. Any before now may have been missed, so read what matters afresh. */
  onOpen(): void;
  onNotice(notice: Api.Notice): void;
  /** A chat has become unread. That changes no game or table, so `onNotice` is not told. */
  onChat?(notice: Api.Notice): void;
}
/** Whose chat it is. */
type ChatPlace = { subject: "game" | "tournament"; id: string };
/** What follows one chat. A socket pushes to it, and streams have it read. */
interface ChatListener extends ChatPlace {
  signal: AbortSignal;
  /** The `seq` up to which it has every message, or 0. */
  after(): number;
  /** It must ignore a message that it has. */
  onMessage(message: Api.ChatMessage): void;
  onRemoved(seq: number): void;
  /** Reads what follows `after()`. */
  readNew(): Promise<void>;
  /** Reads all of it afresh. */
  refresh(): Promise<void>;
}
/** What follows a tournament or an invite. */
interface ChangeListener {
  subject: "tournament" | "invite";
  id: string;
  /** It may have changed, so read it again. A hidden tab is told only once it is shown. */
  onChange(): void;
  /** How often to be told when there is no socket, and so no way to know. */
  pollMs?(): number;
}
/** The socket, or the streams that stand in for it. */
interface Transport {
  watch(watcher: Watcher): void;
  move(watcher: Watcher, body: Api.Move): Promise<number>;
  followChat(chat: ChatListener): void;
  follow(listener: ChangeListener): void;
  hear(listener: NoticeListener): void;
  close(): void;
}

/** What this browser saw and sent before a game. */
type Note = { commitment: string; nonce?: string; quick?: boolean };
type Finding = [verdict: "passed" | "failed" | "unknown", sentence: string];
type SessionUser = Api.User & { guest: boolean; language?: string | null };
/** What localStorage holds, by key. */
type Stored = {
  push: { id: string; user: string; given: number };
  endings: import("../alerts/endings.js").Ledger;
  offered: boolean;
  muted: boolean;
  places: Record<string, { seq: number; move: number; scratch: object }>;
  taught: Record<string, boolean>;
  session: Api.Tokens & { user: SessionUser | null; retry_key: string };
  signedOut: { reason: string; at: number };
  unansweredSignUp: string;
  notes: Record<string, Note>;
};

type GoogleAnswer = { code?: string; error?: string };
type GoogleCodeClient = {
  client_id: string;
  scope: string;
  ux_mode: "popup";
  callback(answer: GoogleAnswer): void;
  error_callback(failure: { type: string }): void;
};
interface Window {
  google?: { accounts: { oauth2: { initCodeClient(settings: GoogleCodeClient): { requestCode(): void } } } };
}
