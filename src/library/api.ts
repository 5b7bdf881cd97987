// All that the package promises. It ships as the declarations, so it imports nothing.

export type Risk = 'safe' | 'low' | 'medium' | 'high' | 'critical';

export type JsonSchema = { type: 'object'; '~standard'?: never; [keyword: string]: unknown };

/** A Standard Schema that can give its JSON schema, such as an object of zod 4.2 or later. */
export interface StandardSchema<Args> {
  readonly '~standard': {
    readonly types?: { readonly output: Args } | undefined;
    readonly validate: (value: unknown) => Validation<Args> | Promise<Validation<Args>>;
    readonly jsonSchema: { readonly input: (options: { target: 'draft-2020-12' }) => object };
  };
}

export type Validation<Args> =
  { readonly value: Args; readonly issues?: undefined } | { readonly issues: readonly Issue[] };

export interface Issue {
  readonly message: string;
  readonly path?: readonly (PropertyKey | { readonly key: PropertyKey })[] | undefined;
}

export interface Tool<Args = Record<string, unknown>> {
  /** Up to 64 letters, digits, `_` and `-`. */
  name: string;
  /** For the model. */
  description: string;
  /** Arguments that do not fit never reach `run`. Without it, the tool takes none. */
  parameters?: StandardSchema<Args> | JsonSchema;
  /** `safe` only reads. Default: `medium`, which needs approval. */
  risk?: Exclude<Risk, 'low'>;
  /** The model is given what it returns, as text or JSON, or the message of what it throws. */
  run(args: Args, context: { signal: AbortSignal; conversation: string }): unknown;
}

/** The model keys of `config.json`, but with the key itself in `apiKey`. */
export interface Model {
  /** As its service lists it. */
  name: string;
  provider?: string | undefined;
  baseUrl?: string | undefined;
  apiKey?: string | undefined;
  api?: string;
  reasoning?: 'off' | 'on' | 'low' | 'medium' | 'high';
  contextTokens?: number;
  maxOutputTokens?: number;
}

export interface BelayOptions {
  /** A model, or a name that the config knows. Default: the configured one. */
  model?: Model | string;
  tools?: readonly Tool<unknown>[];
  /** All of them, which is the default, none, or those named. */
  builtInTools?: boolean | readonly string[];
  /** The workspace. Default: the current folder. */
  folders?: readonly string[];
  /** Where config and conversations are kept. Default: `library` in the user's Belay home. */
  home?: string;
  /** Keys of `config.json`, which count before those of any file. */
  settings?: Record<string, unknown>;
  /** Default: standard error. */
  log?: { warn(message: string): void; error(message: string): void };
}

/** Later releases may add types. */
export type BelayEvent =
  | { type: 'text' | 'reasoning'; text: string }
  /** `arguments` is JSON as the model wrote it, valid or not. */
  | { type: 'call'; id: string; tool: string; arguments: string }
  | { type: 'result'; id: string; tool: string; success: boolean; message: string }
  /** A request failed and is sent again. The text and reasoning that it gave are void. */
  | { type: 'retry'; message: string }
  | { type: 'warning'; message: string };

export interface Approval {
  /** That of the call's events. */
  id: string;
  tool: string;
  risk: Risk;
  /** Why it has that risk. */
  reason: string;
  /** The command, the path, the URL, or the arguments as JSON. */
  target: string;
  /** All that would be done, for a person to read: an edit with its whole diff. */
  description: string;
  /** A critical call is asked about twice, and this is the second time. */
  confirming: boolean;
  /** Aborts once no answer is needed any more. */
  signal: AbortSignal;
}

export interface RunOptions {
  /** That of an earlier result, to go on with it. */
  conversation?: string | undefined;
  /** In plan mode, the agent only reads. Default: as before in the conversation, else `agent`. */
  mode?: 'agent' | 'plan';
  onEvent?: (event: BelayEvent) => unknown;
  /** Only `true` approves. Without this function, or if it throws, the call is declined. */
  approve?: (approval: Approval) => boolean | Promise<boolean>;
  /** Stops the turn, which then ends as `stopped`. */
  signal?: AbortSignal;
}

export interface RunResult {
  conversation: string;
  /** The model's last answer. */
  text: string;
  /** `declined`: a call needed approval, and there was nobody to ask. */
  ending: 'finished' | 'stopped' | 'declined' | 'round-limit' | 'token-limit' | 'budget';
  /** The tokens of the whole conversation so far. */
  usage: { input: number; output: number };
}

export interface Belay {
  /** Runs one turn. Rejects with a `BelayError` if that fails. */
  run(prompt: string, options?: RunOptions): Promise<RunResult>;
  /** Stops running turns, and ends the programs that Belay has started. */
  close(): Promise<void>;
}

export declare class BelayError extends Error {
  /** Such as `no-model`, `wrong-key`, `rate-limit` or `bad-config`. */
  readonly code: string;
  /** That of the turn that failed. */
  readonly conversation: string | undefined;
}

export declare function createBelay(options?: BelayOptions): Promise<Belay>;

/** Gives `run` the type of its arguments. */
export declare function defineTool<Args = Record<string, unknown>>(tool: Tool<Args>): Tool<Args>;
