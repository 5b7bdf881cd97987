import type { HostReport } from '../conversation/hosts.ts';
import type { Secrets } from '../safety/secrets/secrets.ts';
import type { Journal } from '../store/journal.ts';
import { CappedOutput, type Excerpt } from './capped-output.ts';
import { LiveOutput } from './live-output.ts';
import type { Outcome } from './outcome.ts';
import { type Pause, resultBytes, type ToolContext } from './tool.ts';

/** Takes all that one call says into the log: masked first, then capped. */
export class Recorder {
  readonly #call: string;
  readonly #journal: Journal;
  readonly #secrets: Secrets;
  readonly #capped: CappedOutput;
  readonly #live: LiveOutput;
  readonly #masking: ReturnType<Secrets['stream']>;
  readonly #maxBytes: number;
  #ended = false;

  constructor(call: string, journal: Journal, context: ToolContext) {
    const { secrets, attachments } = context;
    this.#maxBytes = resultBytes(context);
    this.#call = call;
    this.#journal = journal;
    this.#secrets = secrets;
    this.#capped = new CappedOutput(attachments.outputs);
    this.#live = new LiveOutput((text) => journal.append({ type: 'output', call, text }));
    this.#masking = secrets.stream((text) => {
      this.#capped.write(text);
      this.#live.write(text);
    });
  }

  readonly output = (text: string): void => {
    if (!this.#ended) this.#masking.write(text);
  };

  readonly report = (report: HostReport): void => {
    const output = report.output && this.#secrets.mask(report.output);
    if (!this.#ended) this.#journal.append({ type: 'host', call: this.#call, ...report, output });
  };

  pause({ message, rest }: Pause): void {
    const pause = { message: this.#close(message).text, arguments: JSON.stringify(rest) };
    this.#journal.append({ type: 'paused', call: this.#call, ...pause });
  }

  end(outcome: Outcome): void {
    const { text, handle } = this.#close(outcome.message);
    const message = text || '(no output)';
    this.#journal.append({ type: 'result', call: this.#call, ...outcome, message, output: handle });
  }

  /** Ends with no result. */
  leave(): void {
    this.#close('');
  }

  /** All the output, and then the message. */
  #close(message: string): Excerpt {
    this.#ended = true;
    this.#masking.end();
    this.#live.end();
    this.#capped.writeParagraph(this.#secrets.mask(message));
    return this.#capped.within(this.#maxBytes);
  }
}
