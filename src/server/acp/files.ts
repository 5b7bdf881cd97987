// The disk, with the editor's unsaved typing laid over it. ACP passes text and no bytes, so only
// a file that has such typing is written through the editor.
import { isUtf8 } from 'node:buffer';
import { hash } from 'node:crypto';
import { statSync } from 'node:fs';
import type { FileContent, Files, FileWrite } from '../../engine/ports.ts';
import { withEndingsOf } from '../../engine/sources/edits/endings.ts';
import { diskFiles } from '../../engine/sources/files/disk.ts';
import { toLf } from '../../engine/sources/files/lines.ts';
import { unlessAborted } from '../../engine/waiting.ts';
import { MAX_FILE_CHARACTERS } from './diffs.ts';
import type { Editor } from './editor.ts';

const READ_WAIT_MS = 5000;

const withoutMark = (text: string): string => text.replace(/^\uFEFF/, '');

/** The same for texts that differ only in what editors change as they load a file. */
function versionOf(text: string): string {
  return hash('sha256', toLf(withoutMark(text)).replace(/\n$/, ''), 'base64url');
}

/** Of any other file, a text that the editor has misread could not be told from typing. */
function isPlainText(bytes: Buffer): boolean {
  return bytes.length <= MAX_FILE_CHARACTERS && isUtf8(bytes) && !bytes.includes(0);
}

export class EditorFiles implements Files {
  readonly move = diskFiles.move;
  readonly remove = diskFiles.remove;
  readonly #editor: Editor;
  /**
   * By path, the versions that have been on disk or were written over. An editor takes a while to
   * see a change, and what it gives meanwhile is not the user's typing.
   */
  readonly #saved = new Map<string, Set<string>>();

  #sessionId = '';
  #turnBegan = 0;

  constructor(editor: Editor) {
    this.#editor = editor;
  }

  /** Files are asked for in this session's name from now on. */
  beginTurn(sessionId: string): void {
    this.#sessionId = sessionId;
    this.#turnBegan = Date.now();
  }

  /** Hands over to another session, if this is the one that asks. */
  leave(sessionId: string, other: string): void {
    if (this.#sessionId === sessionId) this.#sessionId = other;
  }

  async read(path: string): Promise<FileContent | undefined> {
    const content = await diskFiles.read(path);
    const shown = content && (await this.#typing(path, content.bytes));
    if (!content || shown === undefined) return content;
    const saved = withoutMark(content.bytes.toString());
    return { ...content, unsaved: withEndingsOf(saved, withoutMark(shown)) };
  }

  async write(change: FileWrite): Promise<void> {
    const { path, before, after } = change;
    const { client, can } = this.#editor;
    const onDisk = can.fs?.writeTextFile ? await diskFiles.read(path) : undefined;
    const shown = onDisk && (await this.#typing(path, onDisk.bytes));
    if (shown !== undefined) {
      if (versionOf(shown) !== versionOf(before ?? '')) {
        throw new Error(`The user is typing in ${path}. Nothing was written. Read it again.`);
      }
      const content = shown.includes('\r') ? after : toLf(after);
      await client.request('fs/write_text_file', { sessionId: this.#sessionId, path, content });
      return;
    }
    await diskFiles.write(change);
    for (const text of [before, after]) if (text !== undefined) this.#remember(path, text);
  }

  #remember(path: string, text: string): Set<string> {
    const versions = (this.#saved.get(path) ?? new Set<string>()).add(versionOf(text));
    this.#saved.set(path, versions);
    return versions;
  }

  /** The editor's text, if that has unsaved changes. Editors refuse files outside their project. */
  async #typing(path: string, bytes: Buffer): Promise<string | undefined> {
    const { client, can } = this.#editor;
    if (!can.fs?.readTextFile || !isPlainText(bytes)) return undefined;
    const saved = this.#remember(path, bytes.toString());
    // The file has changed within this turn, as by a command, so the editor's text may be stale.
    // If there is typing too, the editor keeps it and shows the conflict.
    if (statSync(path).ctimeMs > this.#turnBegan + 1) return undefined;
    const request = client.request('fs/read_text_file', { sessionId: this.#sessionId, path });
    const shown = await unlessAborted(request, AbortSignal.timeout(READ_WAIT_MS)).catch(
      () => undefined,
    );
    return shown && !saved.has(versionOf(shown.content)) ? shown.content : undefined;
  }
}
