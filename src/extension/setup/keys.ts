import type { Disposable, SecretStorage } from 'vscode';

const API_KEY = 'api-key ';
/** The storage also holds an MCP server's inputs, which may be everyday words. */
const KEY_NAME = /^(api-key|mcp-secret) /;

function secretName(baseUrl: string): string {
  return API_KEY + new URL(baseUrl).origin;
}

/** API keys by the origin that they were given for, so that a changed URL never gets an old key. */
export class Keys {
  readonly #secrets: SecretStorage;

  constructor(secrets: SecretStorage) {
    this.#secrets = secrets;
  }

  async get(baseUrl: string): Promise<string | undefined> {
    return this.#secrets.get(secretName(baseUrl));
  }

  /** Hands over every key that is kept, and each that any window stores later. */
  async watch(onKey: (key: string) => void, onError: (error: Error) => void): Promise<Disposable> {
    const read = async (name: string): Promise<void> => {
      const key = KEY_NAME.test(name) && (await this.#secrets.get(name));
      if (key) onKey(key);
    };
    const readAll = async (): Promise<unknown> =>
      Promise.all((await this.#secrets.keys()).map(read));
    const listener = this.#secrets.onDidChange(({ key: name }) => read(name).catch(onError));
    await readAll().catch(onError);
    return listener;
  }

  /** No key deletes the one that is kept. */
  async set(baseUrl: string, key: string | undefined): Promise<void> {
    const name = secretName(baseUrl);
    await (key ? this.#secrets.store(name, key) : this.#secrets.delete(name));
  }
}
