// One file in a tools folder, and what it was when last loaded.
import { isDeepStrictEqual } from 'node:util';
import type { Mistake } from '../../config/mistake.ts';
import type { ScriptFile } from '../../config/scripts.ts';
import { errorText } from '../../conversation/messages.ts';
import type { SourceParts, ToolSource } from '../../tools/source.ts';
import { atMost } from '../../waiting.ts';
import { type Callee, faultText } from './call.ts';
import { type Definition, definitionSchema, lineOf, mistakesOf } from './definition.ts';
import type { Describer } from './describer.ts';
import { NoteFile, type Note } from './note-file.ts';
import type { Setting } from './process.ts';
import type { Loaded, Runner } from './runner.ts';
import { stampOf, type Stamps } from '../../stamps.ts';
import { toolOf } from './tool.ts';

export interface ScriptParts extends SourceParts {
  runner: Runner;
  describer: Describer;
  /** How long a list waits for a script that is not yet known. */
  waitMs: number;
  setting(): Promise<Setting>;
}

export class Script implements Callee {
  readonly file: ScriptFile;
  readonly parts: ScriptParts;
  /** Undefined for a helper. */
  source: ToolSource | undefined;
  definition: Definition | undefined;
  readonly #noteFile: NoteFile;
  /** Every file that it has ever loaded, so that none goes unguarded while it loads anew. */
  readonly #code = new Set<string>();
  #stamps: Stamps | undefined;
  #loading: Promise<void> | undefined;
  #waiting: Promise<void> | undefined;

  constructor(file: ScriptFile, cwd: string, parts: ScriptParts) {
    this.file = file;
    this.parts = parts;
    this.#noteFile = new NoteFile(parts.home, file.path, cwd);
  }

  /** Resolves once it is known as it is now, or has been waited for long enough. */
  async refresh(isCurrent: (stamps: Stamps) => boolean): Promise<void> {
    if (this.#stamps && isCurrent(this.#stamps)) return this.#waiting;
    const note = this.#stamps ? undefined : this.#noteFile.read();
    if (!note || !isCurrent(note.stamps)) return this.#load(true);
    if (note.is === 'slow') return this.#load(false);
    this.#become(note);
  }

  async restart(): Promise<void> {
    void this.#load(false);
    this.parts.changed();
    while (this.#loading) await this.#loading;
  }

  /** Also from the process of a call: a script may describe itself by more than its files. */
  learn({ answer, stamps: read }: Loaded): void {
    const { path } = this.file;
    const stamps = { ...this.#stamps, ...read };
    if (answer.type === 'fault') {
      const { file = path, line = 1, message } = answer;
      const mistake = { file: isSameFile(file, path) ? path : file, line, message };
      return this.#fail(stamps, [mistake]);
    }
    if (answer.type !== 'loaded') return;
    const parsed = answer.definition ? definitionSchema.safeParse(answer.definition) : undefined;
    if (parsed?.error) return this.#fail(stamps, mistakesOf(path, parsed.error));
    const note = { stamps, is: parsed?.data ?? ('helper' as const) };
    if (this.definition && isDeepStrictEqual(note, { stamps: this.#stamps, is: this.definition })) {
      return;
    }
    this.#noteFile.write(note);
    this.#become(note);
    this.parts.changed();
  }

  #load(waits: boolean): Promise<void> | undefined {
    const { path } = this.file;
    const stamps = (this.#stamps = { [path]: stampOf(path) });
    this.parts.runner.drop(path);
    this.definition = undefined;
    this.#show({ state: 'starting' });
    const loading = this.#describe().then((loaded) => {
      // It may have been saved again meanwhile.
      if (this.#loading !== loading) return;
      this.#loading = undefined;
      if (!this.parts.runner.isClosed) this.learn(loaded);
    });
    this.#loading = loading;
    this.#waiting = waits ? this.#waitFor(loading, stamps) : undefined;
    return this.#waiting;
  }

  async #waitFor(loading: Promise<void>, stamps: Stamps): Promise<void> {
    await atMost(this.parts.waitMs, loading);
    if (this.#loading === loading) this.#noteFile.write({ stamps, is: 'slow' });
    else if (this.#loading) await this.#waiting;
  }

  async #describe(): Promise<Loaded> {
    const { describer, setting } = this.parts;
    try {
      return await describer.describe(this.file.path, await setting());
    } catch (error) {
      return { answer: { type: 'fault', message: errorText(error) }, stamps: {} };
    }
  }

  #become({ stamps, is }: Note): void {
    this.#stamps = stamps;
    this.definition = typeof is === 'object' ? is : undefined;
    this.source = undefined;
    if (!this.definition) return;
    const line = lineOf(this.file.path, 'name');
    this.#show({ state: 'ready', line, tools: [toolOf(this, this.definition)] });
  }

  /** The cause may lie outside its files, so the next start tries again. */
  #fail(stamps: Stamps, found: Mistake[]): void {
    const { secrets, changed } = this.parts;
    const mistakes = found.map((each) => ({ ...each, message: secrets.mask(each.message) }));
    if (this.#noteFile.read()?.is !== 'slow') this.#noteFile.write(undefined);
    this.#stamps = stamps;
    this.definition = undefined;
    this.#show({ state: 'down', fault: mistakes.map(faultText).join(' '), mistakes });
    changed();
  }

  #show(state: Pick<ToolSource, 'state'> & Partial<ToolSource>): void {
    const { name, path: file } = this.file;
    for (const path of Object.keys(this.#stamps ?? {})) this.#code.add(path);
    this.source = { kind: 'script', name, file, code: this.#code, tools: [], ...state };
  }
}

/** Node names a file by its real path, and the editor by the one that the user opened. */
function isSameFile(real: string, path: string): boolean {
  return stampOf(real) === stampOf(path);
}
