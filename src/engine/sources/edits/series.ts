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
  readonly goesOn: () => boolean;
  /** A problem may quote a secret from any of them. */
  readonly #files: MaskedText[] = [];
  #postponed?: () => Promise<string[]>;

  constructor(goesOn: () => boolean) {
    this.goesOn = goesOn;
  }

  postpone(check: () => Promise<string[]>): void {
    this.#postponed = check;
  }

  /** What to tell the model of the problems that a write of `file` has returned, if anything. */
  after(file: MaskedText, problems: string[]): string | undefined {
    this.#files.push(file);
    return this.goesOn() && problems.length === 0 ? undefined : this.#end(problems);
  }

  /** The same for a series whose last edit has failed or was rejected. */
  async leftOver(): Promise<string | undefined> {
    return this.#end((await this.#postponed?.()) ?? []);
  }

  #end(problems: string[]): string | undefined {
    const files = this.#files.splice(0);
    this.#postponed = undefined;
    if (problems.length === 0) return undefined;
    const shown = problems
      .slice(0, SHOWN_PROBLEMS)
      .map((problem) => files.reduce((text, file) => file.conceal(text), problem));
    const more = problems.length - shown.length;
    return ['New problems:', ...shown, ...(more > 0 ? [`[And ${more} more.]`] : [])].join('\n');
  }
}
