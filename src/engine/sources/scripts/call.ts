// One call of a script: its process, its time limit, its forms and its log.
import { homedir, userInfo } from 'node:os';
import { basename } from 'node:path';
import type { ScriptFile } from '../../config/scripts.ts';
import type { JsonSchema } from '../../conversation/events.ts';
import { failed, type Outcome } from '../../tools/outcome.ts';
import { repairSchema } from '../../tools/schema/repair.ts';
import type { SourceParts } from '../../tools/source.ts';
import type { Run } from '../../tools/tool.ts';
import { Countdown } from '../../waiting.ts';
import type { Definition } from './definition.ts';
import type { Listener, ScriptProcess, Setting } from './process.ts';
import type { Fault, Place, Report } from './protocol.ts';
import type { Loaded, Runner } from './runner.ts';

/** Between the abort of its signal and its end. */
const GRACE_MS = 1000;

export interface Callee {
  file: ScriptFile;
  parts: SourceParts & { runner: Runner; setting(): Promise<Setting> };
  definition: Definition | undefined;
  learn(loaded: Loaded): void;
}

export function faultText({ file, line, message }: Fault): string {
  return file ? `${basename(file)}, line ${line}: ${message}` : message;
}

function userName(): string {
  try {
    return userInfo().username;
  } catch {
    // In a container, a user may be only a number.
    return String(process.getuid?.());
  }
}

function placeOf(folders: string[]): Place {
  return { workspace: { root: folders[0], folders }, user: { name: userName(), home: homedir() } };
}

export class Call implements Listener {
  readonly output: Run['output'];
  readonly #script: Callee;
  readonly #definition: Definition;
  readonly #run: Run;
  readonly #countdown = new Countdown();
  #child?: ScriptProcess;
  #grace?: NodeJS.Timeout;
  #isLate = false;

  constructor(script: Callee, definition: Definition, run: Run) {
    this.#script = script;
    this.#definition = definition;
    this.#run = run;
    this.output = run.output;
  }

  async make(args: JsonSchema, schema: JsonSchema): Promise<Outcome> {
    const { file, parts } = this.#script;
    const { signal } = this.#run;
    const setting = await parts.setting();
    const kept = await parts.runner.take(file.path, setting);
    if (kept && signal.aborted) void kept.end();
    signal.throwIfAborted();
    const child = (this.#child = kept ?? parts.runner.start(setting));
    signal.addEventListener('abort', this.#abort);
    try {
      const objection = kept ? this.#objection() : await this.#load(child);
      if (objection === undefined) return await this.#call(child, args, schema);
      void child.end();
      return failed(objection);
    } finally {
      signal.removeEventListener('abort', this.#abort);
      this.#countdown.stop();
      clearTimeout(this.#grace);
    }
  }

  report(report: Report): void {
    const { file, parts } = this.#script;
    if (report.type === 'log') parts.ports.log[report.level](`${file.name}: ${report.message}`);
    if (report.type !== 'form') return;
    const { id, message, schema } = report;
    const form = this.#run.form({ source: file.name, message, schema: repairSchema(schema) });
    void this.#countdown
      .pausedFor(form.catch(() => undefined))
      .then((values) => this.#child?.send({ type: 'filled', id, values }));
  }

  /** Resolves to the reason why it must not be called, if there is one. */
  async #load(child: ScriptProcess): Promise<string | undefined> {
    const script = this.#script;
    const loaded = await script.parts.runner.load(child, script.file.path);
    if (loaded.answer.type === 'fault') return faultText(loaded.answer);
    script.learn(loaded);
    return this.#objection();
  }

  #objection(): string | undefined {
    const script = this.#script;
    if (this.#run.signal.aborted) return 'It was stopped.';
    const { name, risk } = this.#definition;
    const isAsRated = script.definition?.name === name && script.definition.risk === risk;
    return isAsRated ? undefined : `${script.file.name} has just changed, and was not run.`;
  }

  async #call(child: ScriptProcess, args: JsonSchema, schema: JsonSchema): Promise<Outcome> {
    const { file, parts } = this.#script;
    const { timeout } = this.#definition;
    this.#countdown.start(timeout, () => {
      this.#isLate = true;
      this.#abort();
    });
    const place = placeOf(parts.ports.folders());
    const answer = await child.ask({ type: 'call', args, schema, place }, this);
    parts.runner.release(child, file.path);
    if (this.#isLate) {
      return failed(`Timed out after ${timeout} s. It may have done part of its work.`);
    }
    if (answer.type === 'result') return { success: answer.success, message: answer.message };
    return failed(faultText(answer as Fault));
  }

  readonly #abort = (): void => {
    this.#child?.send({ type: 'abort' });
    this.#grace ??= setTimeout(() => void this.#child?.end(), GRACE_MS);
  };
}
