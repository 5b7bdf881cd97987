import * as vscode from 'vscode';
import type { Conversations } from '../../engine/agent/conversations.ts';
import type { Answer } from '../../engine/conversation/events.ts';
import type { Log } from '../../engine/ports.ts';
import { activeUri, allTabs, uriIn } from '../files/documents.ts';
import type { Turns, Waiting } from '../turns.ts';
import { discardProposal, isProposal, keepProposalsSaved, ProposalDiff } from './diff.ts';
import { notify } from './notification.ts';
import type { ProposalFiles } from './proposal-files.ts';
import { summarize } from './wording.ts';

/** A notification names an approval by its id, a diff's title bar by its URI, a key not at all. */
export type Target = string | vscode.Uri | undefined;

export interface ApprovalParts {
  conversations: Conversations;
  turns: Turns;
  proposals: ProposalFiles;
  log: Log;
  showCard(conversation: string): Promise<void>;
}

interface Prompt {
  waiting: Waiting;
  notification: vscode.Disposable;
  diff: ProposalDiff | undefined;
  /** Cancelled once the approval no longer waits. */
  settled: vscode.CancellationTokenSource;
}

/** Keeps one prompt in VS Code's own UI for each waiting approval, and passes the answers on. */
export class Approvals implements vscode.Disposable {
  readonly #parts: ApprovalParts;
  readonly #prompts = new Map<string, Prompt>();
  readonly #listeners: vscode.Disposable;

  constructor(parts: ApprovalParts) {
    this.#parts = parts;
    this.#listeners = vscode.Disposable.from(
      parts.turns.onDidChange(() => this.#update()),
      keepProposalsSaved(),
    );
  }

  async answer(id: string, answer: Answer): Promise<void> {
    const prompt = this.#prompts.get(id);
    if (!prompt) return;
    const { conversation, approval } = prompt.waiting;
    const edited = answer.approved ? await prompt.diff?.edited() : undefined;
    await this.#parts.conversations.answer(conversation, approval.seq, answer, edited);
  }

  async approve(target: Target, applyEdits?: Answer['applyEdits']): Promise<void> {
    const prompt = await this.#choose(target);
    if (!prompt) return;
    const { id, approval } = prompt.waiting;
    // Only its card has all of a long command, and "apply edits" says nothing about a command.
    const approvable = prompt.diff || (summarize(approval.proposal).whole && !applyEdits);
    await (approvable ? this.answer(id, { approved: true, applyEdits }) : this.show(id));
  }

  async reject(target: Target): Promise<void> {
    const prompt = await this.#choose(target);
    if (prompt) await this.answer(prompt.waiting.id, { approved: false });
  }

  async rejectWithNote(target: Target): Promise<void> {
    const prompt = await this.#choose(target);
    if (!prompt) return;
    const note = await vscode.window.showInputBox(
      {
        title: 'Reject with a Note',
        prompt: 'What should Belay do instead?',
        ignoreFocusOut: true,
      },
      prompt.settled.token,
    );
    if (note === undefined) return;
    await this.answer(prompt.waiting.id, { approved: false, note: note.trim() || undefined });
  }

  async show(target: Target): Promise<void> {
    const prompt = await this.#choose(target);
    if (prompt) await (prompt.diff?.focus() ?? this.#parts.showCard(prompt.waiting.conversation));
  }

  /** VS Code restores a diff's tab even if its edit was answered elsewhere in the meantime. */
  closeStaleDiffs(): void {
    for (const uri of allTabs().map(uriIn).filter(isProposal)) {
      if (!this.#prompts.has(uri.query)) {
        this.#inBackground(discardProposal(this.#parts.proposals, uri));
      }
    }
  }

  async #choose(target: Target): Promise<Prompt | undefined> {
    const active = activeUri();
    const named = target ?? (isProposal(active) ? active : undefined);
    if (named) return this.#prompts.get(typeof named === 'string' ? named : named.query);
    const prompts = [...this.#prompts.values()];
    if (prompts.length <= 1) return prompts[0];
    const items = prompts.map(({ waiting }) => ({
      label: summarize(waiting.approval.proposal).text,
      id: waiting.id,
    }));
    const picked = await vscode.window.showQuickPick(items, { title: 'Waiting for Your Answer' });
    return picked && this.#prompts.get(picked.id);
  }

  #update(): void {
    const waiting = this.#parts.turns.waiting();
    for (const [id, prompt] of this.#prompts) {
      if (waiting.some((each) => each.id === id)) continue;
      this.#prompts.delete(id);
      withdraw(prompt);
      this.#inBackground(prompt.diff?.close());
    }
    for (const each of waiting) {
      if (!this.#prompts.has(each.id)) this.#prompts.set(each.id, this.#ask(each));
    }
    const editWaiting = waiting.some(({ approval }) => approval.proposal.kind === 'edit');
    void vscode.commands.executeCommand('setContext', 'belay.waiting', waiting.length > 0);
    void vscode.commands.executeCommand('setContext', 'belay.editWaiting', editWaiting);
  }

  #ask(waiting: Waiting): Prompt {
    const { proposal } = waiting.approval;
    const diff =
      proposal.kind === 'edit' ? new ProposalDiff(this.#parts, waiting, proposal) : undefined;
    this.#inBackground(diff?.offer());
    const settled = new vscode.CancellationTokenSource();
    return { waiting, diff, settled, notification: notify(waiting) };
  }

  #inBackground(work: Promise<void> | undefined): void {
    work?.catch((error: Error) => this.#parts.log.error(error));
  }

  /** Diffs stay, with the user's rewording, for the window that follows a reload. */
  dispose(): void {
    this.#listeners.dispose();
    this.#prompts.forEach(withdraw);
    this.#prompts.clear();
  }
}

function withdraw({ notification, settled }: Prompt): void {
  notification.dispose();
  settled.cancel();
  settled.dispose();
}
