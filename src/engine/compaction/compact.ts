// Makes a request shorter: by handles if that is enough, and else by a summary. Either goes well
// below the limit, so that many rounds follow in which providers' caches hit.
import type { Summary } from '../conversation/compaction.ts';
import type { Event } from '../conversation/events.ts';
import { compacted, type Exchange, type Piece, piecesOf } from '../conversation/exchanges.ts';
import { ProblemError } from '../conversation/messages.ts';
import { sum } from '../sum.ts';
import { newest } from './fit.ts';
import { type Cuts, excessIn, isPasted, oldData, savedBy, standIn, store } from './handles.ts';
import { openingOf } from './opening.ts';
import { entriesOf, type Entry, recordOf } from './record.ts';
import { type Cause, type Compactable, messagesIn } from './room.ts';
import { fillOf, sizeOf, sizeOfPiece, sizeOfPrefix, sizeOfReply } from './size.ts';
import { summarize, summaryOrLastSteps } from './summary.ts';
import { type Results, unseenFiles } from './unseen.ts';
import { roomIn, windowOf } from './window.ts';

/** Of the room that the prefix leaves. */
const SHARES = {
  /** Handles are enough if they bring the messages down to this. */
  enough: 0.6,
  /** What the model has yet to read. */
  unread: 0.55,
  /** The latest exchanges or results, which stay as they are. */
  recent: 0.2,
  opening: 0.35,
  /** The model's part of the opening. */
  summary: 0.15,
};
const MAX_TOKENS = { recent: 40_000, opening: 40_000, summary: 4_000 };
/** Where nothing is known, and nothing has been refused. */
const ASSUMED_WINDOW = 32_000;
/** An estimate can be this much too high, so nothing smaller is refused unsent. */
const DOUBT = 1.5;

/** Says whether the request has changed. */
export function compact(parts: Compactable, cause: Cause): Promise<boolean> {
  return new Compactor(parts, cause).run();
}

/** Why a request that was refused cannot be made to fit. Undefined if that is not clear. */
export function obstacleIn(parts: Compactable): ProblemError | undefined {
  return new Compactor(parts, 'refused').obstacle(1 / DOUBT);
}

/** Its sizes are estimates. `#scale` turns them into the model's tokens. */
class Compactor {
  readonly #parts: Compactable;
  readonly #cause: Cause;
  readonly #exchanges: Exchange[];
  readonly #before: number;
  readonly #scale: number;
  readonly #window: number;
  readonly #prefix: number;
  readonly #free: number;

  constructor(parts: Compactable, cause: Cause) {
    const { request, progress } = parts.journal;
    const { tokens, scale } = fillOf(request, parts.model.name);
    this.#parts = parts;
    this.#cause = cause;
    this.#exchanges = request.exchanges;
    this.#before = tokens;
    this.#scale = scale;
    this.#window = windowOf(parts.model, progress) ?? Math.max(ASSUMED_WINDOW, tokens);
    this.#prefix = parts.withoutTools ? 0 : sizeOfPrefix(request.prefix);
    const room = Math.min(roomIn(this.#window), cause === 'refused' ? tokens : Infinity);
    const estimated = room / Math.max(1, scale);
    this.#free = Math.max(estimated - this.#prefix, estimated / 5);
  }

  async run(): Promise<boolean> {
    const obstacle = this.#cause !== 'asked' && this.obstacle(DOUBT);
    if (obstacle) throw obstacle;
    const cuts = this.#cuts();
    const summary = this.#isEnough(cuts) ? undefined : await this.#summary();
    return this.#apply(cuts, summary);
  }

  /** What alone is over `factor` times the window. */
  obstacle(factor: number): ProblemError | undefined {
    const isFixed = (piece: Piece): boolean =>
      piece.kind === 'words' || isPasted(piece) || this.#parts.withoutTools !== undefined;
    const tokens = sum(this.#unread.filter(isFixed), sizeOfPiece);
    if (this.#prefix + tokens <= this.#window * factor) return undefined;
    const args = { model: this.#parts.model.name, limit: this.#window, tokens };
    const code = tokens > this.#prefix / 2 ? 'message-too-large' : 'window-too-small';
    return new ProblemError({ code, args });
  }

  #share(part: keyof typeof MAX_TOKENS): number {
    return Math.min(this.#free * SHARES[part], MAX_TOKENS[part]);
  }

  /** What has been said since the last reply, but for what an earlier turn failed on. */
  get #unread(): Piece[] {
    const { askedAt } = this.#parts.journal.request;
    const last = this.#exchanges.at(-1)!;
    return last.said.filter(({ seq }) => seq >= askedAt && seq > last.seq);
  }

  #cuts(): Cuts {
    const { journal, withoutTools } = this.#parts;
    if (this.#cause === 'many' || this.#cause === 'asked') return new Map();
    const last = this.#exchanges.at(-1)!;
    const latest = this.#keepsLast ? piecesOf(last) : this.#unread;
    const reply = this.#keepsLast ? sizeOfReply(last.reply) : 0;
    const cuts = new Map([
      ...oldData(this.#exchanges.slice(0, -1), this.#share('recent') - sizeOf(last)),
      ...excessIn(latest, this.#free * SHARES.unread - reply),
    ]);
    if (this.#cause === 'refused') for (const image of this.#spareImages) cuts.set(image, 0);
    // JSON mode needs its node whole, and has no tool to fetch it.
    return new Map([...cuts].filter(([{ seq }]) => !withoutTools || seq < journal.request.askedAt));
  }

  /** Their size is the least certain. Only those that the user has just sent must stay. */
  get #spareImages(): Piece[] {
    const needed = this.#unread.filter(isPasted);
    return this.#exchanges
      .flatMap(piecesOf)
      .filter((each) => each.images && !needed.includes(each));
  }

  /** Unless it is too large for all that handles can do, as with a whole file in a call. */
  get #keepsLast(): boolean {
    const last = this.#exchanges.at(-1)!;
    const least = sizeOf(last) - savedBy(excessIn(piecesOf(last), 0), piecesOf(last));
    return last.reply !== undefined && least <= this.#free * SHARES.unread;
  }

  #isEnough(cuts: Cuts): boolean {
    if (this.#cause === 'many' || this.#cause === 'asked') return false;
    const pieces = this.#exchanges.flatMap(piecesOf);
    const left = sum(this.#exchanges, sizeOf) - savedBy(cuts, pieces);
    const isFew = sum(this.#exchanges, messagesIn) <= (this.#parts.maxMessages ?? Infinity);
    return isFew && cuts.size > 0 && left <= this.#free * SHARES.enough;
  }

  /** The `seq` from which on all stays. */
  #upTo(): number {
    const { journal, maxMessages = Infinity, withoutTools } = this.#parts;
    // A summary of no reply would save nothing.
    const candidates = this.#exchanges.slice(this.#cause === 'asked' ? 2 : 1);
    const small = newest(candidates, this.#share('recent'), sizeOf);
    const few = newest(small, this.#cause === 'asked' ? 0 : maxMessages / 2, messagesIn);
    const kept = few[0] ?? (this.#keepsLast ? candidates.at(-1) : undefined);
    const upTo = kept?.seq ?? this.#unread[0]?.seq ?? journal.events.length + 1;
    if (!withoutTools) return upTo;
    const { askedAt, summary } = journal.request;
    return Math.max(Math.min(upTo, askedAt), summary?.upTo ?? 0);
  }

  async #summary(): Promise<Summary | undefined> {
    const { journal, outputs } = this.#parts;
    const upTo = this.#upTo();
    const earlier = journal.request.summary;
    const isOld = ({ seq }: Piece | Exchange): boolean => seq < upTo;
    const gone = this.#exchanges.filter(isOld).map((each) => ({
      ...each,
      said: each.said.filter((piece) => piece.seq > 0 && isOld(piece)),
    }));
    const hasReplies = gone.some(({ reply }) => reply);
    const size = sum(this.#exchanges[0]!.said.filter(isOld), sizeOfPiece);
    if (!hasReplies && size <= this.#share('opening') * 1.2) return undefined;

    const events = this.#eventsBefore(upTo);
    const entries = gone.flatMap((exchange) => entriesOf(exchange, journal.events));
    const account = hasReplies
      ? await this.#account(entries)
      : { text: earlier?.text ?? 'Nothing is done yet.' };
    const handle = store([earlier?.opening, recordOf(entries)].filter(Boolean).join('\n'), outputs);
    const past = { events, progress: journal.progress, summary: account.text, handle };
    return { upTo, ...account, opening: openingOf(past, this.#share('opening')) };
  }

  /** A call counts with its round, though its answer and result may follow a message that stays. */
  #eventsBefore(upTo: number): Event[] {
    const end = this.#exchanges.find(({ seq }) => seq >= upTo)?.seq ?? Infinity;
    const said = new Set(this.#exchanges.flatMap((each) => each.said.map(({ seq }) => seq)));
    return this.#parts.journal.events.filter(
      ({ seq }) => seq < upTo || (seq < end && !said.has(seq)),
    );
  }

  async #account(entries: Entry[]): Promise<Pick<Summary, 'text' | 'failed'>> {
    const subject = { entries, tokens: this.#share('summary'), window: this.#window };
    // Who asks for a summary can try again, and loses nothing meanwhile.
    if (this.#cause === 'asked') return { text: await summarize(this.#parts, subject) };
    return summaryOrLastSteps(this.#parts, subject);
  }

  #apply(cuts: Cuts, summary?: Summary): boolean {
    const { journal, outputs } = this.#parts;
    const results: Results = new Map();
    for (const event of journal.events) if (event.type === 'result') results.set(event.call, event);
    const stays = compacted(this.#exchanges, { summary }).flatMap(piecesOf);
    const standIns = stays
      .filter((piece) => cuts.has(piece))
      .map((piece) => {
        const result = results.get(piece.key);
        const known =
          result?.message === (piece.original ?? piece.text) ? result.output : undefined;
        return [piece.key, standIn(piece, cuts.get(piece)!, outputs, known)];
      });
    const replaced = standIns.length > 0 ? Object.fromEntries(standIns) : undefined;
    if (!replaced && !summary && this.#cause !== 'asked') return false;

    const exchanges = compacted(this.#exchanges, { replaced, summary });
    const unseen = unseenFiles(this.#exchanges, exchanges, results);
    const estimate = sizeOfPrefix(journal.request.prefix) + sum(exchanges, sizeOf);
    journal.append({
      type: 'compaction',
      before: this.#before,
      after: replaced || summary ? Math.ceil(estimate * this.#scale) : this.#before,
      replaced,
      summary,
      ...(unseen.length > 0 && { unseen }),
    });
    return true;
  }
}
