import * as vscode from 'vscode';
import type { Conversations } from '../../engine/agent/conversations.ts';
import type { Answer } from '../../engine/conversation/events.ts';
import { visible } from '../../engine/conversation/visible.ts';
import type { Log } from '../../engine/ports.ts';
import { needsConfirming } from '../../engine/tools/approvals.ts';
import type { Choice } from '../../webview/protocol/conversation.ts';
import { isEditable, offersApplyEdits } from '../../webview/text/proposals.ts';
import { activeUri, allTabs, uriIn } from '../files/documents.ts';
import { plainText } from '../plain-text.ts';
import type { Turns, Waiting } from '../turns.ts';
import { askForCommand, askForNote, askForScope, confirmCritical } from './dialogs.ts';
import {
  diffOfEdit,
  discardProposal,
  isProposal,
  keepProposalsSaved,
  type ProposalDiff,
} from './diff.ts';
import { notify } from './notification.ts';
import type { ProposalFiles } from './proposal-files.ts';
import { riskLine, shortTitle, summarize } from './wording.ts';

/** A notification names an approval by its id, a diff's title bar by its URI, a key not at all. */
export type Target = string | vscode.Uri | undefined;

export interface ApprovalParts {
  conversations: Conversations;
  turns: Turns;
  proposals: ProposalFiles;
  log: Log;
  showCard(conversation: string): Promise<void>;
  isInSight(conversation: string): boolean;
}

interface Prompt {
  waiting: Waiting;
  diff: ProposalDiff | undefined;
  /** Cancelled once the approval no longer waits. */
  settled: vscode.CancellationTokenSource;
  /** The user is changing the command on its card. */
  editing?: boolean;
  /** The dialog of a critical call is open. */
  confirming?: boolean;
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

  /** Every answer comes through here, so nothing critical gets past the dialog. */
  async answer(id: string, { command, values, ...choice }: Choice): Promise<void> {
    const prompt = this.#prompts.get(id);
    if (!prompt) return;
    const { conversation, approval } = prompt.waiting;
    const { approved, note, applyEdits, allow, readAsRoot } = choice;
    const answer: Answer = { approved, note, applyEdits, allow, readAsRoot };
    const given = values ? JSON.stringify(values) : command;
    if (approved && needsConfirming(approval, given)) {
      answer.confirmed = await confirm(prompt);
      if (answer.confirmed === undefined) return;
      answer.approved = answer.confirmed;
    }
    const edited = answer.approved ? await editedIn(prompt, given) : undefined;
    await this.#parts.conversations.answer(conversation, approval.seq, answer, edited);
  }

  setEditing(id: string, editing: boolean): void {
    const prompt = this.#prompts.get(id);
    if (prompt) prompt.editing = editing;
  }

  async approve(target: Target, applyEdits?: Answer['applyEdits']): Promise<void> {
    const prompt = await this.#choose(target);
    if (!prompt) return;
    const { id } = prompt.waiting;
    // "Apply edits" says nothing about a command.
    const fits = !applyEdits || offersApplyEdits(prompt.waiting.approval);
    const approvable = prompt.diff || (fits && !needsCard(prompt));
    await (approvable ? this.answer(id, { approved: true, applyEdits }) : this.show(id));
  }

  async editCommand(target: Target): Promise<void> {
    const prompt = await this.#choose(target);
    if (!prompt) return;
    const { id, approval } = prompt.waiting;
    const { proposal } = approval;
    if (!isEditable(proposal) || needsCard(prompt)) return this.show(id);
    // An input box would not show a hidden character.
    if (visible(proposal.command) !== proposal.command) return this.show(id);
    const command = await askForCommand(proposal, prompt.settled.token);
    if (command) await this.answer(id, { approved: true, command });
  }

  async alwaysAllow(target: Target): Promise<void> {
    const prompt = await this.#choose(target);
    if (!prompt) return;
    const { id, approval } = prompt.waiting;
    if (!approval.patterns || needsCard(prompt)) return this.show(id);
    const allow = await askForScope(approval.patterns, prompt.settled.token);
    if (allow) await this.answer(id, { approved: true, allow });
  }

  async readAsRoot(target: Target): Promise<void> {
    const prompt = await this.#choose(target);
    if (!prompt) return;
    const { id, approval } = prompt.waiting;
    if (!approval.offersRoot || needsCard(prompt)) return this.show(id);
    await this.answer(id, { approved: true, readAsRoot: true });
  }

  async reject(target: Target): Promise<void> {
    const prompt = await this.#choose(target);
    if (prompt) await this.answer(prompt.waiting.id, { approved: false });
  }

  async rejectWithNote(target: Target): Promise<void> {
    const prompt = await this.#choose(target);
    if (!prompt) return;
    const note = await askForNote(prompt.settled.token);
    if (note === undefined) return;
    await this.answer(prompt.waiting.id, { approved: false, note: note || undefined });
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
    const items = prompts.map(async ({ waiting }) => ({
      label: summarize(waiting.approval.proposal).text,
      description: await this.#nameOf(waiting),
      detail: plainText(riskLine(waiting.approval.rating)),
      id: waiting.id,
    }));
    const picked = await vscode.window.showQuickPick(await Promise.all(items), {
      title: vscode.l10n.t('Waiting for Your Answer'),
    });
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
    announce(waiting);
  }

  #ask(waiting: Waiting): Prompt {
    const { proposal } = waiting.approval;
    const diff = proposal.kind === 'edit' ? diffOfEdit(this.#parts, waiting, proposal) : undefined;
    this.#inBackground(diff?.offer());
    const settled = new vscode.CancellationTokenSource();
    this.#inBackground(this.#notify(waiting, settled.token));
    return { waiting, diff, settled };
  }

  async #notify(waiting: Waiting, settled: vscode.CancellationToken): Promise<void> {
    if (await this.#isExpected(waiting)) return;
    const name = await this.#nameOf(waiting);
    if (!settled.isCancellationRequested) notify(waiting, name, settled);
  }

  /** The form of a tool that the user is trying by hand, in a panel that they can see. */
  async #isExpected({ conversation, approval }: Waiting): Promise<boolean> {
    const { conversations, isInSight } = this.#parts;
    if (approval.proposal.kind !== 'form' || !isInSight(conversation)) return false;
    return (await conversations.lastMessage(conversation))?.byHand !== undefined;
  }

  /** The title of its conversation, if several run. */
  async #nameOf({ conversation }: Waiting): Promise<string | undefined> {
    const { conversations, turns } = this.#parts;
    const hasOthers = Object.keys(turns.open()).some((id) => id !== conversation);
    return hasOthers ? shortTitle((await conversations.get(conversation))?.title) : undefined;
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

/** Tells keys and the palette what kinds of approval wait. */
function announce(waiting: Waiting[]): void {
  const kinds = waiting.map(({ approval }) => approval.proposal.kind);
  const context = {
    'belay.waiting': waiting.length > 0,
    'belay.editWaiting':
      kinds.includes('edit') || waiting.some(({ approval }) => offersApplyEdits(approval)),
    'belay.commandWaiting': kinds.includes('command'),
    'belay.rootWaiting': waiting.some(({ approval }) => approval.offersRoot),
    'belay.patternsWaiting': waiting.some(({ approval }) => approval.patterns),
  };
  for (const [key, value] of Object.entries(context)) {
    void vscode.commands.executeCommand('setContext', key, value);
  }
}

/** Only the card has all of a long command, the user's rewording of it, or a form's fields. */
function needsCard({ waiting, editing }: Prompt): boolean {
  return editing || !summarize(waiting.approval.proposal).whole;
}

async function confirm(prompt: Prompt): Promise<boolean | undefined> {
  if (prompt.confirming) return undefined;
  prompt.confirming = true;
  try {
    return await confirmCritical(prompt.waiting.approval);
  } finally {
    prompt.confirming = false;
  }
}

/** A file's text comes from its diff alone. */
async function editedIn({ diff }: Prompt, given: string | undefined): Promise<string | undefined> {
  return diff ? diff.edited() : given;
}

function withdraw({ settled }: Prompt): void {
  settled.cancel();
  settled.dispose();
}
