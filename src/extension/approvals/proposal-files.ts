import { existsSync } from 'node:fs';
import { mkdir, readFile, rm, stat, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import * as vscode from 'vscode';

export const PROPOSAL_SCHEME = 'belay-proposal';

/**
 * Makes VS Code read the text as UTF-8, whatever its `files.encoding` is. The mark never reaches
 * the real file: only the document's text is taken, and the engine encodes that like the file.
 */
const BYTE_ORDER_MARK = '\uFEFF';

function unsupported(uri: vscode.Uri): never {
  throw vscode.FileSystemError.NoPermissions(uri);
}

/**
 * The editable side of each waiting edit's diff. Saving one keeps the user's rewording in a scratch
 * file, where it outlives a reload. It accepts nothing.
 */
export class ProposalFiles implements vscode.FileSystemProvider, vscode.Disposable {
  readonly #folder: string;
  readonly #changed = new vscode.EventEmitter<vscode.FileChangeEvent[]>();
  readonly onDidChangeFile = this.#changed.event;

  constructor(storage: vscode.Uri) {
    this.#folder = join(storage.fsPath, 'proposals');
  }

  /** The real path gives the editor its language; the query is the waiting approval's id. */
  uri(id: string, path: string): vscode.Uri {
    return vscode.Uri.file(path).with({ scheme: PROPOSAL_SCHEME, query: id });
  }

  /** Leaves a file that is already there as it is. */
  async create(uri: vscode.Uri, text: string): Promise<void> {
    if (existsSync(this.#scratch(uri))) return;
    await this.writeFile(uri, Buffer.from(BYTE_ORDER_MARK + text));
  }

  async stat(uri: vscode.Uri): Promise<vscode.FileStat> {
    const found = await stat(this.#scratch(uri)).catch(() => undefined);
    if (!found) throw vscode.FileSystemError.FileNotFound(uri);
    const { ctimeMs: ctime, mtimeMs: mtime, size } = found;
    return { type: vscode.FileType.File, ctime, mtime, size };
  }

  readFile(uri: vscode.Uri): Promise<Uint8Array> {
    return readFile(this.#scratch(uri));
  }

  async writeFile(uri: vscode.Uri, content: Uint8Array): Promise<void> {
    await mkdir(this.#folder, { recursive: true, mode: 0o700 });
    await writeFile(this.#scratch(uri), content);
  }

  delete(uri: vscode.Uri): Promise<void> {
    return rm(this.#scratch(uri), { force: true });
  }

  watch(): vscode.Disposable {
    return vscode.Disposable.from();
  }

  readDirectory(): [] {
    return [];
  }

  readonly createDirectory = unsupported;
  readonly rename = unsupported;

  #scratch(uri: vscode.Uri): string {
    return join(this.#folder, `${encodeURIComponent(uri.query)}.txt`);
  }

  dispose(): void {
    this.#changed.dispose();
  }
}
