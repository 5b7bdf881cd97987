// The audit trail as a read-only page, with Filter and Export in its title bar.
import { homedir } from 'node:os';
import { join } from 'node:path';
import * as vscode from 'vscode';
import type { Conversations } from '../../engine/agent/conversations.ts';
import { toCsv, toJsonLines, toText } from '../../engine/audit/export.ts';
import type { AuditFilter } from '../../engine/audit/trail.ts';
import { formatNumber } from '../../webview/text/format.ts';
import { t } from '../../webview/text/language.ts';
import { activeUri, allTabs, uriIn } from '../files/documents.ts';
import { flash } from '../notices.ts';
import { askForFilter, describeFilter } from './audit-filter.ts';
import { AUDIT_SCHEME, auditUri, filterIn } from './audit-uri.ts';

const FORMATS = [
  { label: 'CSV', extension: 'csv', write: toCsv },
  { label: vscode.l10n.t('JSON lines'), extension: 'jsonl', write: toJsonLines },
];

export class AuditTrail {
  readonly #conversations: Conversations;

  constructor(conversations: Conversations) {
    this.#conversations = conversations;
  }

  async textOf(uri: vscode.Uri): Promise<string> {
    const filter = filterIn(uri);
    const rows = await this.#conversations.audit(filter, t);
    const count =
      rows.length === 1
        ? vscode.l10n.t('1 call, newest first')
        : vscode.l10n.t('{0} calls, newest first', formatNumber(rows.length));
    return `${count}\n${describeFilter(filter)}\n\n${toText(rows.toReversed(), t)}`;
  }

  /** Takes the place of the page that is open. */
  async show(filter: AuditFilter = {}): Promise<void> {
    const uri = auditUri(filter);
    await vscode.window.showTextDocument(uri, { preview: false });
    const stale = allTabs().filter((tab) => {
      const other = uriIn(tab);
      return other?.scheme === AUDIT_SCHEME && other.fragment !== uri.fragment;
    });
    await vscode.window.tabGroups.close(stale, true);
  }

  async filter(page: unknown = activeUri()): Promise<void> {
    const filter = await askForFilter(filterIn(page));
    if (filter) await this.show(filter);
  }

  /** Exports what the page's filter lets through. */
  async export(page: unknown = activeUri()): Promise<void> {
    const title = vscode.l10n.t('Export Audit Trail');
    const format = await vscode.window.showQuickPick(FORMATS, { title });
    if (!format) return;
    // Not in the workspace, where it could be committed.
    const defaultUri = vscode.Uri.file(join(homedir(), `belay-audit.${format.extension}`));
    const file = await vscode.window.showSaveDialog({ title, defaultUri });
    if (!file) return;
    const rows = await this.#conversations.audit(filterIn(page), t);
    await vscode.workspace.fs.writeFile(file, Buffer.from(format.write(rows)));
    flash(`$(check) ${vscode.l10n.t('The audit trail is exported')}`);
  }
}
