import * as vscode from 'vscode';
import type { Belay } from '../../belay.ts';
import { ProblemError } from '../../engine/conversation/messages.ts';
import { isSameChoice, type ModelChoice } from '../../engine/conversation/model-choice.ts';
import type { UserMessage } from '../../engine/conversation/user-message.ts';
import type { FileOutcome, UndoReport, UndoSpan } from '../../engine/undo/types.ts';
import type { FromConversation, UndoNote } from '../../webview/protocol/conversation.ts';
import { inform } from '../notices.ts';
import type { Surface } from '../panel/parts.ts';
import { plainText } from '../plain-text.ts';
import { showConflict } from './diffs.ts';
import { lastTurnToUndo } from './last-turn.ts';
import { confirmGoingBack, confirmUndo, pickVersion, tellOutcome } from './prompts.ts';

interface Shown {
  readonly id: string;
  readonly inTurn: boolean;
  show(conversation: string): Promise<void>;
}

interface Composer {
  restore(message: UserMessage): unknown;
  choice(): Promise<ModelChoice>;
  choose(choice: ModelChoice): Promise<void>;
}

function noteOn(file: FileOutcome): UndoNote {
  if (!('reason' in file)) return { outcome: file.outcome };
  return { outcome: file.outcome, reason: file.reason, comparable: file.texts !== undefined };
}

/** The ways back in the conversation that a panel shows: undo, rewind, retry, fork and versions. */
export class TimeTravel {
  readonly #belay: Belay;
  readonly #surface: Surface;
  readonly #shown: Shown;
  readonly #composer: Composer;
  /** What opens the diff of each conflict, by the id of its file. */
  readonly #conflicts = new Map<string, () => Promise<void>>();
  #last: Promise<unknown> = Promise.resolve();

  constructor(belay: Belay, surface: Surface, shown: Shown, composer: Composer) {
    this.#belay = belay;
    this.#surface = surface;
    this.#shown = shown;
    this.#composer = composer;
  }

  /** One file goes at a click. A whole turn is confirmed, since there is no redo. */
  undo({ turn, file }: FromConversation['undo']): Promise<void> {
    return this.#inOrder(async (id) => {
      if (file || (await this.#confirmTurn(id, turn))) await this.#undo(id, { turn, file });
    });
  }

  /** For the palette, so it tells how it went without the panel. */
  undoLastTurn(): Promise<void> {
    return this.#inOrder(async (id) => {
      const turn = await lastTurnToUndo(this.#belay.conversations, id);
      if (turn === undefined) {
        return inform(vscode.l10n.t('This conversation has no change to files left to undo.'));
      }
      if (await this.#confirmTurn(id, turn)) tellOutcome(id, await this.#undo(id, { turn }));
    });
  }

  async settle(file: string): Promise<void> {
    await this.#conflicts.get(file)?.();
  }

  rewind(seq: number): Promise<void> {
    return this.#inOrder(async (id) => {
      if (!(await this.#goBack('rewind', id, seq))) return;
      const history = await this.#belay.conversations.history();
      const { id: version, message } = await history.rewind(id, seq);
      await this.#showWithSameModel(version);
      await this.#composer.restore(message);
      await this.#surface.reveal();
    });
  }

  retry(): Promise<void> {
    return this.#inOrder(async (id) => {
      const { conversations } = this.#belay;
      const last = await conversations.lastMessage(id);
      if (!last || !(await this.#goBack('retry', id, last.seq))) return;
      const history = await conversations.history();
      await this.#shown.show(await history.retry(id, last.seq, await this.#composer.choice()));
      await this.#surface.reveal();
    });
  }

  fork(turn: number): Promise<void> {
    return this.#inOrder(async (id) => {
      const { conversations } = this.#belay;
      const fork = await (await conversations.history()).fork(id, turn);
      await this.#showWithSameModel(fork);
      await this.#surface.reveal();
      const title = plainText((await conversations.get(fork))?.title ?? '');
      inform(vscode.l10n.t('You are now in the fork "{0}". No file has changed.', title));
    });
  }

  async pickVersion(): Promise<void> {
    const picked = await pickVersion(this.#belay.conversations, this.#shown.id);
    if (!picked) return;
    await this.#shown.show(picked);
    await this.#surface.reveal();
  }

  /** A copy ends before later switches, which the user does not mean to take back. */
  async #showWithSameModel(copy: string): Promise<void> {
    const choice = await this.#composer.choice();
    await this.#shown.show(copy);
    if (!isSameChoice(choice, await this.#composer.choice())) await this.#composer.choose(choice);
  }

  /** Clicks can come faster than files change. One for a conversation that was left is dropped. */
  #inOrder(work: (conversation: string) => Promise<void>): Promise<void> {
    const { id } = this.#shown;
    const done = this.#last.then(() => (id === this.#shown.id ? work(id) : undefined));
    this.#last = Promise.allSettled([done]);
    return done;
  }

  async #confirmTurn(id: string, turn: number): Promise<boolean> {
    if (this.#shown.inTurn) throw new ProblemError({ code: 'busy' });
    const preview = await this.#belay.previewUndo(id, { turn });
    return preview.files.length > 0 && confirmUndo(preview);
  }

  /** Asks, and undoes the files if the user wants that. False if they want to stay. */
  async #goBack(way: 'rewind' | 'retry', id: string, since: number): Promise<boolean> {
    const choice = await confirmGoingBack(way, await this.#belay.previewUndo(id, { since }));
    if (choice?.undo) tellOutcome(id, await this.#undo(id, { since }));
    return choice !== undefined;
  }

  async #undo(conversation: string, span: UndoSpan): Promise<UndoReport> {
    const report = await vscode.window.withProgress(
      { location: vscode.ProgressLocation.Window, title: vscode.l10n.t('Undoing…') },
      () => this.#belay.undo(conversation, span),
    );
    for (const file of report.files) {
      const texts = 'reason' in file && file.texts;
      if (!texts) this.#conflicts.delete(file.id);
      else this.#conflicts.set(file.id, () => showConflict(conversation, file, texts.current));
    }
    const notes = Object.fromEntries(report.files.map((file) => [file.id, noteOn(file)]));
    this.#surface.post({ type: 'undid', conversation, notes });
    return report;
  }
}
