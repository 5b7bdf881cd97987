// The audit trail as a read-only page, with Filter and Export in its title bar.
import { homedir } from 'node:os';
import { join } from 'node:path';
import * as vscode from 'vscode';
import type { Conversations } from '../../engine/agent/conversations.ts';
import { toCsv, toJsonLines, toText } from '../../engine/audit/export.ts';
import type { AuditFilter } from '../../engine/audit/trail.ts';
import { activeUri, allTabs, uriIn } from '../files/documents.ts';
import { askForFilter, describeFilter } from './audit-filter.ts';
import { AUDIT_SCHEME, auditUri, filterIn } from './audit-uri.ts';

const FORMATS = [
  { label: 'CSV', extension: 'csv', write: toCsv },
  { label: 'JSON lines', extension: 'jsonl', write: toJsonLines },
];

export class AuditTrail {
  readonly #conversations: Conversations;

  constructor(conversations: Conversations) {
    this.#conversations = conversations;
  }

  async textOf(uri: vscode.Uri): Promise<string> {
    const filter = filterIn(uri);
    const rows = await this.#conversations.audit(filter);
    const count = rows.length === 1 ? '1 call' : `${rows.length} calls`;
    return `${count}, newest first\n${describeFilter(filter)}\n\n${toText(rows.toReversed())}`;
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
    const title = 'Export Audit Trail';
    const format = await vscode.window.showQuickPick(FORMATS, { title });
    if (!format) return;
    // Not in the workspace, where it could be committed.
    const defaultUri = vscode.Uri.file(join(homedir(), `belay-audit.${format.extension}`));
    const file = await vscode.window.showSaveDialog({ title, defaultUri });
    if (!file) return;
    const rows = await this.#conversations.audit(filterIn(page));
    await vscode.workspace.fs.writeFile(file, Buffer.from(format.write(rows)));
    vscode.window.setStatusBarMessage('$(check) The audit trail is exported', 5_000);
  }
}
