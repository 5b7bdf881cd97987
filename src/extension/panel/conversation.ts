import * as vscode from 'vscode';
import { isInTurn } from '../../engine/conversation/events.ts';
import type { Problem, Remedy } from '../../engine/conversation/messages.ts';
import type { Handlers } from '../../webview/protocol.ts';
import type { FromConversation } from '../../webview/protocol/conversation.ts';
import { openBadConfig } from '../setup/config.ts';
import { waitingId } from '../turns.ts';
import { review } from '../undo/diffs.ts';
import { TimeTravel } from '../undo/time-travel.ts';
import type { Composer } from './composer.ts';
import { insert, openFile, openLink, openOutput } from './editor-actions.ts';
import { Feed } from './feed.ts';
import { FormEntries } from './form-entries.ts';
import type { PanelParts, Surface } from './parts.ts';
import { StandingWatch } from './standing.ts';

type Below = Pick<
  Composer,
  'switchTo' | 'hasHosts' | 'carryOutPlan' | 'restore' | 'choice' | 'choose' | 'goOn'
>;

/** The half of a panel that shows one conversation, and does what its rows ask. */
export class ShownConversation implements vscode.Disposable {
  /** Undo, rewind, retry, fork and versions. */
  readonly past: TimeTravel;
  readonly #parts: PanelParts;
  readonly #surface: Surface;
  readonly #composer: Below;
  readonly #entries: FormEntries;
  #id: string;
  #feed: Feed | undefined;
  #standing: StandingWatch | undefined;
  #isDisposed = false;

  constructor(parts: PanelParts, surface: Surface, composer: Below) {
    const { belay, memory } = parts;
    this.#parts = parts;
    this.#surface = surface;
    this.#composer = composer;
    this.#entries = new FormEntries(memory, parts.turns);
    this.past = new TimeTravel(belay, surface, this, composer);
    this.#id = memory.get('shown') ?? belay.conversations.newId();
  }

  get id(): string {
    return this.#id;
  }

  get inTurn(): boolean {
    const last = this.#feed?.last;
    return last !== undefined && isInTurn(last);
  }

  handlers(): Handlers<FromConversation> {
    const { belay, approvals } = this.#parts;
    return {
      stop: () => this.stop(),
      continue: () => this.#composer.goOn(),
      answer: ({ approval, choice }) => approvals.answer(waitingId(this.#id, approval), choice),
      editing: ({ approval, editing }) =>
        approvals.setEditing(waitingId(this.#id, approval), editing),
      showProposal: ({ approval }) => approvals.show(waitingId(this.#id, approval)),
      entries: ({ approval, entries }) => this.#entries.keep(this.#id, approval, entries),
      review: (message) => review(this.#id, message),
      undo: (span) => this.past.undo(span),
      settle: ({ file }) => this.past.settle(file),
      rewind: ({ message }) => this.past.rewind(message),
      retry: () => this.past.retry(),
      fork: ({ turn }) => this.past.fork(turn),
      rate: ({ turn, thumb }) => this.#standing?.memory.rate(turn, thumb),
      forget: ({ id }) => this.#standing?.memory.forget(id),
      showMemory: () => vscode.commands.executeCommand('belay.showMemory'),
      pickVersion: () => this.past.pickVersion(),
      carryOutPlan: () => this.#composer.carryOutPlan(),
      showBackground: ({ id }) => this.#onBackground('belay.showBackground', id),
      stopBackground: ({ id }) => this.#onBackground('belay.stopBackground', id),
      loadEarlier: async ({ before }) => {
        const conversation = this.#id;
        const page = await belay.conversations.earlier(conversation, before);
        this.#surface.post({ type: 'earlier', conversation, ...page });
      },
      remedy: ({ remedy, args }) => this.#remedies[remedy](args),
      newConversation: () => this.show(),
      copy: ({ text }) => vscode.env.clipboard.writeText(text),
      openFile: (file) => openFile(file, this.#composer.hasHosts()),
      openOutput: ({ handle }) => openOutput(belay.conversations.outputPath(this.#id, handle)),
      openLink,
      insert,
    };
  }

  readonly #remedies: Record<Remedy, (args: Problem['args']) => unknown> = {
    setup: () => this.#mendWith('belay.setUp'),
    key: () => this.#mendWith('belay.setKey'),
    model: () => this.#mendWith('belay.chooseModel'),
    settings: () => openBadConfig(this.#parts.belay),
    retry: () => this.#composer.goOn(),
    new: () => this.show(),
    log: () => vscode.commands.executeCommand('belay.showLog'),
    stderr: (args) => this.#parts.servers.showOutput(String(args?.name)),
    catalog: () => vscode.commands.executeCommand('belay.catalog.focus'),
    trust: () => this.#mendWith('belay.reviewProjectSettings'),
  };

  /** Without an id, a new one. */
  async show(wanted?: string): Promise<void> {
    // A tab can be closed while a rewind or a fork is on its way.
    if (this.#isDisposed) return;
    const { belay, turns, memory } = this.#parts;
    const conversation = wanted ?? belay.conversations.newId();
    const previous = this.#id;
    this.#id = conversation;
    memory.set('shown', conversation);
    turns.leave(previous);
    if (conversation !== previous) {
      await this.#composer.switchTo(conversation, wanted === undefined);
      if (this.#id !== conversation || this.#isDisposed) return;
    }

    this.#feed?.dispose();
    this.#feed = new Feed((events) => {
      const arrival = this.#surface.deliver({ type: 'events', conversation, events });
      this.#standing?.notice(events);
      return arrival;
    });
    const page = await this.#feed.start(belay.conversations, conversation);
    if (!page) return;
    const entries = this.#entries.of(conversation);
    this.#surface.post({ type: 'show', conversation, entries, ...page });
    this.#standing?.dispose();
    this.#standing = new StandingWatch(belay, conversation, (change) =>
      this.#surface.post({ type: 'standing', conversation, change }),
    );
    await turns.watch(conversation);
  }

  async stop(): Promise<void> {
    await this.#parts.belay.conversations.stop(this.#id);
  }

  async #onBackground(command: string, id: string): Promise<void> {
    await vscode.commands.executeCommand(command, { conversation: this.#id, id });
  }

  /** Runs a set-up command, and then the turn that had failed for want of it. */
  async #mendWith(command: string): Promise<void> {
    const last = this.#feed?.last;
    const mended = await vscode.commands.executeCommand<boolean>(command);
    const failed = last?.type === 'done' && last.reason === 'failed';
    if (mended && failed && this.#feed?.last === last) await this.#composer.goOn();
  }

  dispose(): void {
    this.#isDisposed = true;
    this.#entries.dispose();
    this.#standing?.dispose();
    this.#feed?.dispose();
  }
}
