import type { SecretStorage } from 'vscode';

function secretName(baseUrl: string): string {
  return `api-key ${new URL(baseUrl).origin}`;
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

  /** No key deletes the one that is kept. */
  async set(baseUrl: string, key: string | undefined): Promise<void> {
    const name = secretName(baseUrl);
    await (key ? this.#secrets.store(name, key) : this.#secrets.delete(name));
  }
}
