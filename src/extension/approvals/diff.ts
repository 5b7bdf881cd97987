import { basename } from 'node:path';
import * as vscode from 'vscode';
import type { Conversations } from '../../engine/agent/conversations.ts';
import type { FileChange } from '../../engine/conversation/events.ts';
import { activeUri, asHeldBy, isActive, saveActiveAsItIs, tabsOf } from '../files/documents.ts';
import { shownPath, versionUri } from '../files/versions.ts';
import type { Waiting } from '../turns.ts';
import { PROPOSAL_SCHEME, type ProposalFiles } from './proposal-files.ts';

const SAVE_DELAY_MS = 300;

export function isProposal(uri: vscode.Uri | undefined): uri is vscode.Uri {
  return uri?.scheme === PROPOSAL_SCHEME;
}

/**
 * Saves a proposal as the user rewords it, so that closing its tab asks nothing and a reload loses
 * nothing. An ordinary save could format the whole file.
 */
export function keepProposalsSaved(scheme = PROPOSAL_SCHEME): vscode.Disposable {
  let timer: NodeJS.Timeout | undefined;
  const save = (): void => {
    if (activeUri()?.scheme === scheme) void saveActiveAsItIs();
  };
  const listener = vscode.workspace.onDidChangeTextDocument(({ document, contentChanges }) => {
    if (document.uri.scheme !== scheme || contentChanges.length === 0) return;
    clearTimeout(timer);
    timer = setTimeout(save, SAVE_DELAY_MS);
  });
  return vscode.Disposable.from(listener, { dispose: () => clearTimeout(timer) });
}

/** Closes a proposal's tabs without a question about saving, and deletes its scratch file. */
export async function discardProposal(proposals: ProposalFiles, uri: vscode.Uri): Promise<void> {
  if (tabsOf(uri).some((tab) => tab.isDirty)) {
    await (await vscode.workspace.openTextDocument(uri)).save();
  }
  await vscode.window.tabGroups.close(tabsOf(uri), !isActive(uri));
  await proposals.delete(uri);
}

/** The diff of a waiting edit. */
export function diffOfEdit(
  { conversations, proposals }: { conversations: Conversations; proposals: ProposalFiles },
  { id, conversation }: Waiting,
  change: FileChange,
): ProposalDiff {
  const { path, host } = change;
  return new ProposalDiff(proposals, {
    title: host
      ? vscode.l10n.t('{0} on {1} (proposed)', basename(path), host)
      : vscode.l10n.t('{0} (proposed)', basename(path)),
    before: versionUri(conversation, shownPath(change), change.before),
    uri: proposals.uri(id, shownPath(change)),
    proposed: conversations.attachment(conversation, change.after),
  });
}

interface Sides {
  title: string;
  before: vscode.Uri;
  /** Of the side that can be edited. */
  uri: vscode.Uri;
  proposed: Promise<string>;
}

/** A text that waits for the user's answer, in VS Code's diff editor. */
export class ProposalDiff {
  readonly #proposals: ProposalFiles;
  readonly #title: string;
  readonly #before: vscode.Uri;
  readonly #uri: vscode.Uri;
  readonly #proposed: Promise<string>;
  #opening: Promise<unknown> = Promise.resolve();

  constructor(proposals: ProposalFiles, { title, before, uri, proposed }: Sides) {
    this.#proposals = proposals;
    this.#title = title;
    this.#before = before;
    this.#uri = uri;
    this.#proposed = proposed;
  }

  /** Opens the diff and leaves the focus, and the editor that has it, alone. */
  async offer(): Promise<void> {
    await this.#open(() => {
      if (tabsOf(this.#uri).length > 0) return undefined;
      // In the active group it would cover the editor in which the user may be typing.
      const covers = vscode.window.tabGroups.activeTabGroup.activeTab !== undefined;
      const viewColumn = covers ? vscode.ViewColumn.Beside : vscode.ViewColumn.Active;
      return { viewColumn, preserveFocus: true };
    });
  }

  async focus(): Promise<void> {
    await this.#open(() => ({ viewColumn: tabsOf(this.#uri)[0]?.group.viewColumn }));
  }

  /** `place` is asked at the last moment, since the user may be switching editors. */
  async #open(place: () => vscode.TextDocumentShowOptions | undefined): Promise<void> {
    const open = async (): Promise<void> => {
      await this.#proposals.create(this.#uri, await this.#proposed);
      const options = place();
      if (!options) return;
      await vscode.commands.executeCommand('vscode.diff', this.#before, this.#uri, this.#title, {
        ...options,
        preview: false,
      });
    };
    this.#opening = this.#opening.then(open, open);
    await this.#opening;
  }

  /** The proposed side's text, if the user has changed it. */
  async edited(): Promise<string | undefined> {
    const proposed = await this.#proposed;
    await this.#proposals.create(this.#uri, proposed);
    const document = await vscode.workspace.openTextDocument(this.#uri);
    const text = document.getText();
    return text === asHeldBy(document, proposed) ? undefined : text;
  }

  async close(): Promise<void> {
    await Promise.allSettled([this.#opening]);
    await discardProposal(this.#proposals, this.#uri);
  }
}
