// What a user's message brings with it.
import type { Target } from './hosts.ts';
import type { ModelChoice } from './model-choice.ts';

/** In plan mode, the agent only reads. */
export const MODES = ['agent', 'plan'] as const;
export type Mode = (typeof MODES)[number];

/** As base64 that is 5 MB, the most that model services take. */
export const MAX_IMAGE_MB = 3.75;

export interface Image {
  mimeType: string;
  base64: string;
}

/** What a name in a message stands for. */
export interface Mention {
  label: string;
  text: string;
}

/** Something that the user has added to a message, such as a file or a terminal's output. */
export type Attached = { label: string } & ({ text: string; path?: string } | { image: Image });

/** Keys and indexes, from the root of a document. */
export type JsonPath = (string | number)[];

/** Such as `$.servers[2]["max-age"]`. */
export function labelOf(path: JsonPath): string {
  const steps = path.map((key) =>
    typeof key === 'string' && /^[\p{L}_$][\p{L}\d_$]*$/u.test(key)
      ? `.${key}`
      : `[${JSON.stringify(key)}]`,
  );
  return `$${steps.join('')}`;
}

/** The one node that a message in JSON mode may replace. */
export interface JsonTarget {
  /** Absolute. */
  file: string;
  /** In the text as it is when the message is sent, unsaved typing included. */
  path: JsonPath;
}

export interface UserMessage {
  text: string;
  /** The only hosts that the model can reach from here on. */
  targets?: Target[];
  /** Absent in agent mode. */
  mode?: Mode;
  choice?: ModelChoice;
  attached?: Attached[];
  json?: JsonTarget;
  /** The name of a tool that the user tries out, with no model. */
  byHand?: string;
  /** The user asks for a summary to go on from. `text` is `/compact` and what to keep. */
  compact?: true;
  /** From a client that may send the message again. A conversation takes each key once. */
  idempotencyKey?: string;
}
