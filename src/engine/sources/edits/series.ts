import type { Progress } from '../../conversation/progress.ts';
import type { WriteSeries } from '../../ports.ts';
import type { MaskedText } from '../../safety/secrets/masked-text.ts';

const SHOWN_PROBLEMS = 20;
const EDITING = ['edit_file', 'write_file'];

/** Whether the call after the running one edits a file on this machine. */
export function editFollows({ runner, targets, pending }: Progress): boolean {
  const [, next] = pending.values();
  return runner === 'loop' && targets.length === 0 && EDITING.includes(next?.name ?? '');
}

/**
 * Edits in a row. An editor takes a while to find problems, and those of a half-made change mean
 * little, so the last edit tells the problems of them all.
 */
export class EditSeries implements WriteSeries {
  readonly #goesOn: () => boolean;
  /** A problem may quote a secret from any of them. */
  readonly #files: MaskedText[] = [];
  /** In the host's own terms. */
  readonly #writes: unknown[] = [];
  #check?: () => Promise<string[]>;

  constructor(goesOn: () => boolean) {
    this.#goesOn = goesOn;
  }

  add<Write>(write: Write, check: (writes: Write[]) => Promise<string[]>): void {
    this.#writes.push(write);
    this.#check = () => check(this.#writes.splice(0) as Write[]);
  }

  /** What to tell the model of problems once `file` is written, if anything. */
  async after(file: MaskedText): Promise<string | undefined> {
    this.#files.push(file);
    return this.#goesOn() ? undefined : this.end();
  }

  /** The same for all edits so far. The loop asks too, since the last may fail or be rejected. */
  async end(): Promise<string | undefined> {
    const files = this.#files.splice(0);
    const check = this.#check;
    this.#check = undefined;
    const problems = (await check?.()) ?? [];
    if (problems.length === 0) return undefined;
    const shown = problems
      .slice(0, SHOWN_PROBLEMS)
      .map((problem) => files.reduce((text, file) => file.conceal(text), problem));
    const more = problems.length - shown.length;
    return ['New problems:', ...shown, ...(more > 0 ? [`[And ${more} more.]`] : [])].join('\n');
  }
}
