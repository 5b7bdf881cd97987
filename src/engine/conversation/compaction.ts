/** Makes the model's view of the conversation shorter. The transcript keeps everything. */
export interface Compaction {
  /** The estimated tokens of a request. */
  before: number;
  after: number;
  /** What stands in for results, attachments and images from here on, by the key of each. */
  replaced?: Record<string, string>;
  summary?: Summary;
  /** The files whose text the model no longer has, each named as in its `Sighting`. */
  unseen?: string[];
}

export interface Summary {
  /** It stands for all that has a lower `seq`. Results count with the round that made their calls. */
  upTo: number;
  /** The model's account of the work. */
  text: string;
  /** The model gave none, so `text` is only the earlier one and the last steps. */
  failed?: true;
  /** How requests start from here on: with `text`, and with what the log knows for certain. */
  opening: string;
}

/** A model's context is smaller than was known, as a refusal or a cut prompt has shown. */
export interface LearnedWindow {
  model: string;
  tokens: number;
  /** What was configured or known then. Once that changes, it counts instead. */
  instead?: number;
  /** It ends with the turn, since the user has been told to restart the server with more. */
  forTurn?: true;
}

const COMMAND = /^\s*[/／]compact(?:\s+|$)/i;

export function asksToCompact(text: string): boolean {
  return COMMAND.test(text);
}

/** What the user wants a summary to keep. */
export function wishIn(text: string): string {
  return text.replace(COMMAND, '').trim();
}
