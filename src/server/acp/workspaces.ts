// An engine for each set of folders and MCP servers, shared by the sessions that have the same.
import { statSync } from 'node:fs';
import { isAbsolute, resolve } from 'node:path';
import { type McpServer, type NewSessionRequest, RequestError } from '@agentclientprotocol/sdk';
import { type Belay, type BelayOptions, createBelay } from '../../belay.ts';
import type { Editor } from './editor.ts';
import { EditorFiles } from './files.ts';

export type EngineOptions = Omit<BelayOptions, 'folders'>;
export type Place = Pick<NewSessionRequest, 'cwd' | 'additionalDirectories' | 'mcpServers'>;

export interface Seat {
  belay: Belay;
  files: EditorFiles;
  /** The last to leave closes the engine. */
  leave(): Promise<void>;
}

interface Workspace {
  belay: Promise<Belay>;
  files: EditorFiles;
  sessions: string[];
}

function folderAt(path: string): string {
  const isFolder = isAbsolute(path) && statSync(path, { throwIfNoEntry: false })?.isDirectory();
  if (isFolder) return resolve(path);
  throw RequestError.invalidParams(undefined, `${path} is not the absolute path of a folder.`);
}

function record(pairs: { name: string; value: string }[]): object {
  return Object.fromEntries(pairs.map(({ name, value }) => [name, value]));
}

function entryOf(server: McpServer): object {
  if ('url' in server) {
    return { type: server.type, url: server.url, headers: record(server.headers) };
  }
  return { command: server.command, args: server.args, env: record(server.env) };
}

export class Workspaces {
  readonly #open = new Map<string, Workspace>();
  readonly #editor: Editor;
  readonly #options: EngineOptions;

  constructor(editor: Editor, options: EngineOptions) {
    this.#editor = editor;
    this.#options = options;
  }

  async join(
    sessionId: string,
    { cwd, additionalDirectories = [], mcpServers }: Place,
  ): Promise<Seat> {
    const folders = [...new Set([cwd, ...additionalDirectories].map(folderAt))];
    const key = JSON.stringify([folders, mcpServers]);
    const { belay, files, sessions } =
      this.#open.get(key) ?? this.#create(key, folders, mcpServers);
    sessions.push(sessionId);
    return {
      belay: await belay.catch((error: unknown) => {
        this.#open.delete(key);
        throw error;
      }),
      files,
      leave: async () => {
        sessions.splice(sessions.indexOf(sessionId), 1);
        if (sessions[0]) return files.leave(sessionId, sessions[0]);
        this.#open.delete(key);
        await (await belay).close();
      },
    };
  }

  /** For the store alone, so the folder need not exist any more. */
  async peek<Result>(
    cwd: string | undefined,
    use: (belay: Belay) => Promise<Result>,
  ): Promise<Result> {
    const folders = cwd ? [resolve(cwd)] : [];
    const belay = await createBelay({ ...this.#options, folders: () => folders });
    return use(belay).finally(() => belay.close());
  }

  #create(key: string, folders: string[], servers: McpServer[]): Workspace {
    const files = new EditorFiles(this.#editor);
    const mcpServers = Object.fromEntries(servers.map((each) => [each.name, entryOf(each)]));
    const belay = createBelay({
      ...this.#options,
      folders: () => folders,
      settings: () => ({ ...this.#options.settings?.(), mcpServers }),
      files,
    });
    const workspace = { belay, files, sessions: [] };
    this.#open.set(key, workspace);
    return workspace;
  }
}
