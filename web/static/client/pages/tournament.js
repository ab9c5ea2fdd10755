import { loadBoard } from "../game/boards.js";
import { isShort } from "../game/clock.js";
import { drawFindings, seal } from "../game/seal.js";
import { call, get, post, serverNow, session } from "../lib/api.js";
import { find, h, show } from "../lib/dom.js";
import { duration, plural, shownName } from "../lib/old-words.js";
import { joinTournament, noteFirstSight, noteForTournament, noteOf } from "../lib/tables.js";
import { button, confirmThen, copyFrom, download, field, form, go, panel, setTitle } from "../lib/ui.js";
import { Follower } from "../tournament/follower.js";
import { drawPairings, drawPlayers, drawPodium, drawStandings } from "../tournament/lists.js";
import { verify } from "../tournament/verify.js";
import { FORMATS, isOver, localTime, ownState, progress, stage } from "../tournament/words.js";

/** With more players, a projector gets smaller type. */
const FEW = 10;

/** @param {HTMLElement} main @param {PageData} data */
export default async function tournamentPage(main, { id }) {
  const path = /** @type {const} */ (`/tournaments/${id}`);
  const [first, kinds] = await Promise.all([get(path), get("/rules")]);
  if (!first.fairness.secret) noteFirstSight(first);

  /** Somebody who came from their game to see the standings is left here. @param {Api.Tournament} tournament */
  function goToNewGame({ you }) {
    const isNews = you?.game !== first.you?.game || isShort(first);
    if (you?.game && isNews && !noteOf(you.game) && !document.hidden && rules) return go(`/games/${you.game}`);
  }

  const rules = kinds.results.find(({ kind }) => kind === first.kind);
  await goToNewGame(first);
  const follower = new Follower(first, draw, goToNewGame);
  const [board] = await Promise.all([rules && loadBoard(rules), follower.take(first)]);
  const drawn = board?.drawn ?? "draws";
  const me = session.user();
  const organising = first.organiser.id === me?.id;
  /** @type {Finding[]} */
  let findings = [];

  /** @param {"join" | "leave" | "start"} what @param {object} [body] */
  const ask = (what, body) => post(`${path}/${what}`, body).then(() => follower.reread());

  /** @param {Api.Tournament} tournament */
  function joining(tournament) {
    if (tournament.players >= FORMATS[tournament.format].most) return h("p", null, "This tournament is full.");
    if (tournament.ranked && (!me || me.guest)) {
      return h("p", null, "This tournament is ranked. ", h("a", { href: `/account?next=${path}` }, "Sign up or in to join"), ".");
    }
    /** @param {Fields} values */
    async function join({ name }) {
      await joinTournament(tournament, name);
      // A new guest needs the header and the notices of somebody who is signed in.
      return me ? follower.reread() : go(path, { replace: true });
    }
    return form(
      join,
      !me && field("Your name", h("input", { name: "name", maxlength: 64 }), "Optional. You will play as a guest."),
      h("button.primary", null, "Join"),
    );
  }

  /** @param {Api.Tournament} tournament */
  function leave({ status, you }) {
    if (status === "open") return ask("leave");
    const cost = you?.game ? "This resigns the game that you are playing." : "This also resigns any game of yours that starts meanwhile.";
    confirmThen("Leave this tournament?", `${cost} Your results stand, and you cannot come back.`, "Leave", () => ask("leave"));
  }

  /** @param {Api.Tournament} tournament */
  function ownPart(tournament) {
    const { you, status, round } = tournament;
    if (!you) return status === "open" && panel("Join", joining(tournament));
    const opponent = follower.own.pairing?.players.find((user) => user.id !== me?.id);
    const text = you.game
      ? `Your game of round ${round}${opponent ? `, against ${shownName(opponent)},` : ""} is on.`
      : ownState(tournament, follower.own.placing, follower.own.pairing);
    return h(
      "section.panel.row.yours",
      { "aria-label": "You", class: { on: you.game } },
      h("p.grow", { role: "status" }, text),
      you.game && button(".primary.large", () => go(`/games/${you.game}`), null, "Play"),
      !isOver(tournament) && !you.withdrawn && button(".small", () => leave(tournament), null, "Leave"),
    );
  }

  /** @param {Api.User} user */
  function removal(user) {
    const cost = follower.tournament.round
      ? "They play out any live game, and get no more. Their results stand."
      : "They can join again, unless you block them.";
    const remove = () => confirmThen(`Remove ${shownName(user)}?`, cost, "Remove", () => ask("leave", { username: user.username }));
    return user.id !== me?.id && button(".small.subtle", remove, { "aria-label": `Remove ${shownName(user)}` }, "Remove");
  }

  /** @param {Api.Tournament} tournament */
  function organiserPart(tournament) {
    const short = FORMATS[tournament.format].fewest - tournament.players;
    const keepsItsTime = tournament.ranked && isShort(tournament);
    const callOff = () => call("DELETE", path).then(() => follower.reread());
    const cancel = () => confirmThen("Cancel this tournament?", "No more games will start. Those in play are played out.", "Cancel it", callOff);
    const advice = keepsItsTime ? "It is ranked, so it starts at its time and no sooner." : "Once it has started, nobody can join.";
    const open = tournament.status === "open";
    return panel(
      "Organiser",
      h("p.quiet", null, open ? [short > 0 && `It needs ${plural(short, "more player")}. `, advice] : "Each round starts by itself."),
      h(
        "div.row",
        null,
        open && !keepsItsTime && button(".primary", short <= 0 && (() => ask("start")), null, "Start"),
        button(".subtle", cancel, null, "Cancel the tournament"),
      ),
    );
  }

  /** @param {Api.Tournament} tournament */
  function sharing({ url, status, round }) {
    const copy = () => copyFrom(/** @type {HTMLInputElement} */ (find("input[readonly]")), "The link");
    return panel(
      "Share",
      status === "open" && h("p.address", { "aria-hidden": true }, url),
      h("div.row", null, h("input.grow", { readonly: true, value: url, "aria-label": "Tournament link" }), button("", copy, null, "Copy link")),
      round > 0 && h("a", { href: `/api/v1${path}/standings.csv`, download: true }, "Standings for a spreadsheet (CSV)"),
    );
  }

  /** @param {Api.Tournament} tournament */
  function fairness({ fairness: { commitment, secret }, you, round }) {
    const note = noteForTournament(id);
    const nonce = you && (note?.nonce ?? you.nonce);
    const record = () => get(`${path}/record`);
    const check = async () => {
      findings = verify(await record(), note, me?.id);
      draw();
    };
    return panel(
      `Fair ${drawn}`,
      h(
        "dl.sealed",
        null,
        h("dt", null, "Seal"),
        h("dd", null, seal(commitment)),
        nonce ? [h("dt", null, "Your code"), h("dd", null, h("code.nonce", null, nonce))] : null,
      ),
      note && note.commitment !== commitment && h("p.error", null, "This is not the seal that you were shown before, which was ", seal(note.commitment), "."),
      h(
        "p.quiet.footnote",
        null,
        `One secret, chosen before anybody joined, fixes the ${drawn} of every game together with its players' codes. The seal is its fingerprint. `,
        secret ? "The secret is now out. Each game's own page checks its draws." : "You can check this when all the games are over.",
      ),
      secret !== null &&
        round > 0 &&
        h(
          "div.row",
          null,
          button("", check, null, "Verify the tournament"),
          button("", async () => download(`tournament-${id}.json`, await record()), null, "Download the record"),
        ),
      drawFindings(findings),
    );
  }

  /** @param {Api.Tournament} tournament */
  function terms({ options, format, rounds, status, starts_at, public: watched }) {
    const sentences = [
      ...(board?.terms(options) ?? ["The rules of this game are not installed now."]),
      status === "open" && starts_at && `It starts on ${localTime(starts_at)}.`,
      status === "open" && rounds && `Up to ${plural(rounds, "round")}.`,
      `A win is 1 point, and a tie ½. Ties go by ${FORMATS[format].tiebreak}.`,
      "Whoever runs out of time in two games running is withdrawn.",
      watched ? "Anyone can watch its games." : "Only its two players can see a game.",
    ];
    return panel("Rules", h("p", null, sentences.filter(Boolean).join(" ")));
  }

  function draw() {
    const { tournament } = follower;
    const { name, format, round, players, status } = tournament;
    const managing = organising && !isOver(tournament);
    const facts = [
      rules?.name ?? tournament.kind,
      FORMATS[format].name,
      plural(players, "player"),
      `${duration(tournament.turn_seconds)} a move`,
      tournament.ranked ? "Ranked" : "Unranked",
      `Organised by ${shownName(tournament.organiser)}`,
    ];
    /** Each part keeps its place as others come and go, and so its focus and what was typed in it. @param {Child[]} parts */
    const slots = (...parts) => parts.map((part) => h("div.slot", null, part));
    setTitle(name);
    show(
      main,
      h(
        "div.tournament",
        { class: { few: players <= FEW, started: round } },
        h(
          "div.row.title",
          null,
          h("div.grow", null, h("h1", { dir: "auto" }, name), h("p.quiet", null, facts.join(" · "))),
          h("div.stage", null, h("p.figure", { role: "status" }, stage(tournament)), h("p.progress", null, progress(tournament, serverNow()))),
        ),
        h("div.stack.lead", null, slots(status === "finished" && drawPodium(follower), ownPart(tournament), managing && organiserPart(tournament))),
        h("div.list", null, (round ? drawStandings : drawPlayers)(follower, managing ? removal : null)),
        h("div.stack.rest", null, slots(round > 0 && drawPairings(follower), sharing(tournament), terms(tournament), fairness(tournament))),
      ),
    );
  }

  draw();
  follower.follow();
  setInterval(() => follower.tournament.status === "open" && follower.tournament.starts_at && !document.hidden && draw(), 1000);
}
