// Offers the skills that Belay has drafted, and shows each in VS Code's diff.
import * as vscode from 'vscode';
import type { Belay } from '../../belay.ts';
import type { MemoryBook, SkillDraft } from '../../engine/memory/types.ts';
import { discardProposal, keepProposalsSaved, ProposalDiff } from '../approvals/diff.ts';
import type { ProposalFiles } from '../approvals/proposal-files.ts';
import { activeUri, allTabs, uriIn } from '../files/documents.ts';
import { versionUri } from '../files/versions.ts';
import { inform } from '../notices.ts';
import { plainText } from '../plain-text.ts';
import { DRAFT_SCHEME } from './draft-scheme.ts';

/** The ids of those that have been offered or opened here. */
const SEEN = 'seenDrafts';

export interface DraftParts {
  belay: Belay;
  proposals: ProposalFiles;
  /** This workspace's. */
  state: vscode.Memento;
}

/** A row names a draft by its id, a diff's title bar by its URI, and the palette not at all. */
export type DraftTarget = string | vscode.Uri | undefined;

export class Drafts implements vscode.Disposable {
  readonly #parts: DraftParts;
  readonly #saver = keepProposalsSaved(DRAFT_SCHEME);
  #isSettling = false;

  constructor(parts: DraftParts) {
    this.#parts = parts;
  }

  /** Offers each new one once. After that it waits in the Memory view. */
  async catchUp(): Promise<void> {
    const { belay, proposals, state } = this.#parts;
    const drafts = await (await belay.memories.book()).drafts();
    const ids = drafts.map(({ id }) => id);
    const seen = this.#seen();
    const fresh = drafts.filter(({ id }) => !seen.includes(id));
    // What has been forgotten must not stay behind in a scratch file.
    const gone = seen.filter((id) => !ids.includes(id) && !openUri(id));
    if (fresh.length + gone.length === 0) return;
    await Promise.all([
      state.update(
        SEEN,
        [...new Set([...seen, ...ids])].filter((id) => !gone.includes(id)),
      ),
      ...gone.map((id) => proposals.delete(proposals.uri(id, '/'))),
      ...fresh.map(offer),
    ]);
  }

  async review(id: string): Promise<void> {
    const draft = await this.#find(id);
    if (!draft) return;
    await this.#parts.state.update(SEEN, [...new Set(this.#seen()).add(id)]);
    await this.#diffOf(draft).focus();
  }

  accept(target: DraftTarget): Promise<void> {
    return this.#settle(target, async (draft, book) => {
      const text = (await this.#diffOf(draft).edited()) ?? draft.text;
      if (!text.trim()) {
        throw new Error(vscode.l10n.t('The skill is empty, so it was not written.'));
      }
      await book.settleDraft(draft.id, text);
      await vscode.window.showTextDocument(vscode.Uri.file(draft.path));
    });
  }

  reject(target: DraftTarget): Promise<void> {
    return this.#settle(target, ({ id }, book) => book.settleDraft(id));
  }

  /** If the answer fails, the diff stays, with the user's rewording. */
  async #settle(
    target: DraftTarget,
    answer: (draft: SkillDraft, book: MemoryBook) => Promise<void>,
  ): Promise<void> {
    // A double click would write the skill twice, under two names.
    if (this.#isSettling) return;
    this.#isSettling = true;
    try {
      const draft = await this.#find(target);
      if (!draft) return;
      await answer(draft, await this.#parts.belay.memories.book());
      await this.#diffOf(draft).close();
    } finally {
      this.#isSettling = false;
    }
  }

  #seen(): string[] {
    return this.#parts.state.get(SEEN, []);
  }

  async #find(target: DraftTarget = activeUri()): Promise<SkillDraft | undefined> {
    const { belay, proposals } = this.#parts;
    const isId = typeof target === 'string';
    if (!isId && target?.scheme !== DRAFT_SCHEME) return undefined;
    const id = isId ? target : target.query;
    const draft = (await (await belay.memories.book()).drafts()).find((each) => each.id === id);
    if (draft) return draft;
    if (!isId) await discardProposal(proposals, target);
    return inform(vscode.l10n.t('That draft has already been accepted, rejected or forgotten.'));
  }

  #diffOf({ id, name, path, text }: SkillDraft): ProposalDiff {
    const { proposals } = this.#parts;
    return new ProposalDiff(proposals, {
      title: vscode.l10n.t('{0} (drafted skill)', name),
      before: versionUri('', path),
      // Its path changes if a file takes that place while the diff is open.
      uri: openUri(id) ?? proposals.uri(id, path).with({ scheme: DRAFT_SCHEME }),
      proposed: Promise.resolve(text),
    });
  }

  dispose(): void {
    this.#saver.dispose();
  }
}

function openUri(id: string): vscode.Uri | undefined {
  return allTabs()
    .map(uriIn)
    .find((uri) => uri?.scheme === DRAFT_SCHEME && uri.query === id);
}

/** A notification, since a diff that opens unasked would move the editors while the user types. */
async function offer({ id, name }: SkillDraft): Promise<void> {
  const message = vscode.l10n.t(
    'The same approach keeps working, so Belay has drafted the skill "{0}".',
    plainText(name),
  );
  if (await vscode.window.showInformationMessage(message, vscode.l10n.t('Review'))) {
    await vscode.commands.executeCommand('belay.memory.reviewDraft', id);
  }
}
