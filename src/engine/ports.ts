// What a host (the extension, the command line) hands to the engine.
import type { EditorModels } from './models/editor-models.ts';

export interface FileContent {
  bytes: Buffer;
  /** The text in the editor, when it has changes that are not saved. */
  unsaved?: string;
}

export interface FileWrite {
  /** Absolute. Missing parent folders are created. */
  path: string;
  /** The text that the edit was computed from; absent for a new file. */
  before?: string;
  after: string;
  /** `after`, in the file's own encoding and with its byte order mark. */
  bytes: Buffer;
  /** Absent if nobody waits for the problems that it brings about, as with an undo. */
  series?: WriteSeries;
}

/** Writes in a row, whose problems are looked for once, after the last. */
export interface WriteSeries {
  /**
   * For a host that can see problems. `check` gets each `write` of the series, and resolves to the
   * errors and warnings that they have brought about.
   */
  add<Write>(write: Write, check: (writes: Write[]) => Promise<string[]>): void;
}

export interface Files {
  /** Undefined when there is no such file. */
  read(path: string): Promise<FileContent | undefined>;
  write(change: FileWrite): Promise<void>;
  /**
   * Moves a file, a folder or a link itself, with any unsaved changes. The folder of `to` exists.
   * Rejects if something is at `to`, unless that is `from` in another letter case.
   */
  move(from: string, to: string): Promise<void>;
  /** Removes a file, a link itself, or a folder with all that it holds. The engine has a copy. */
  remove(path: string): Promise<void>;
}

export interface Log {
  info(message: string): void;
  warn(message: string): void;
  error(error: string | Error): void;
}

export interface SecretRequest {
  kind: 'password' | 'passphrase' | 'code' | 'sudo';
  /** What it is for: user@host, a key file, or a group of hosts. */
  subject: string;
  /** The server's own words, which may be anything. */
  prompt?: string;
  /** The last answer was wrong, so a remembered one must not be given again. */
  retry: boolean;
}

export interface UnknownKey {
  host: string;
  type: string;
  fingerprint: string;
}

/** Questions whose answers must stay out of the log. The engine asks one at a time. */
export interface SignIn {
  /** Undefined if the user declines, or nobody is there. */
  askSecret(request: SecretRequest, signal: AbortSignal): Promise<string | undefined>;
  trustKeys(keys: UnknownKey[], signal: AbortSignal): Promise<boolean>;
}

/** Where secrets are kept between runs. */
export interface Vault {
  get(key: string): Promise<string | undefined>;
  /** No value deletes the one that is kept. */
  set(key: string, value: string | undefined): Promise<void>;
}

/** The user's browser, which may be on another machine. */
export interface Browser {
  open(url: string): Promise<void>;
  /** The URL under which the browser reaches this loopback URL of Belay's machine. */
  reach(url: string): Promise<string>;
}

/** A value that an MCP server's entry needs. */
export interface ValueRequest {
  server: string;
  /** The entry's own words, which may be anything. */
  label: string;
  password: boolean;
  options?: string[];
}

/** The JSON schemas that the editor knows of. Belay itself reads only those in the workspace. */
export interface JsonSchemas {
  /** Those that apply to a file without a `$schema`: absolute URLs, or the schemas themselves. */
  find(file: string): Promise<(string | object)[]>;
  /**
   * The text of a schema outside the workspace. A cloned file can name any URL, so this must give
   * only what an extension or the user's own settings name, and else undefined.
   */
  read(url: string, signal: AbortSignal): Promise<string | undefined>;
}

export interface Ports {
  /** Absolute paths of the workspace folders; none in an empty window. */
  folders(): string[];
  files: Files;
  /** The key that the user gave for this API, if any. */
  apiKey(baseUrl: string): Promise<string | undefined>;
  /** The path of a ripgrep program. */
  ripgrep(): Promise<string>;
  /** The user does not trust these folders, as in VS Code's Restricted Mode. */
  restricted(): boolean;
  jsonSchemas?: JsonSchemas;
  editorModels?: EditorModels;
  signIn: SignIn;
  vault: Vault;
  browser: Browser;
  /** Undefined if the user declines, or nobody is there. */
  askValue(request: ValueRequest, signal: AbortSignal): Promise<string | undefined>;
  log: Log;
}

/** Conversations, standing rules and trust are filed under a window's first folder. */
export function workspaceOf(folders: string[]): string {
  return folders[0] ?? '';
}
