import type { HostSettings } from '../config/settings.ts';
import { fingerprint, keyType } from './known-hosts.ts';
import type { Asker, Prompts } from './prompts.ts';

/** How long after the last key the prompt waits for a host that may be dead. */
const PATIENCE_MS = 3000;

interface Arrival {
  host: HostSettings;
  key: Buffer;
  answer: PromiseWithResolvers<boolean>;
}

/** Gathers the unknown keys of hosts that are opened together, for one prompt. */
export class NewHosts {
  readonly #prompts: Prompts;
  readonly #asker: Asker;
  readonly #expected = new Set<HostSettings>();
  readonly #arrived: Arrival[] = [];
  #timer: NodeJS.Timeout | undefined;

  constructor(prompts: Prompts, asker: Asker) {
    this.#prompts = prompts;
    this.#asker = asker;
  }

  expect(host: HostSettings): void {
    this.#expected.add(host);
  }

  forget(host: HostSettings): void {
    if (this.#expected.delete(host)) this.#schedule();
  }

  isTrusted(host: HostSettings, key: Buffer): Promise<boolean> {
    const answer = Promise.withResolvers<boolean>();
    this.#arrived.push({ host, key, answer });
    this.#expected.delete(host);
    this.#schedule();
    return answer.promise;
  }

  #schedule(): void {
    clearTimeout(this.#timer);
    if (this.#arrived.length === 0) return;
    const complete = [...this.#expected].every((host) => this.#isBehindArrival(host));
    this.#timer = setTimeout(() => this.#ask(), complete ? 0 : PATIENCE_MS);
  }

  /** Its key cannot be seen before that of its jump host is trusted. */
  #isBehindArrival({ jump }: HostSettings): boolean {
    if (!jump) return false;
    return this.#arrived.some(({ host }) => host.name === jump.name) || this.#isBehindArrival(jump);
  }

  #ask(): void {
    const batch = this.#arrived
      .splice(0)
      .sort((a, b) => a.host.name.localeCompare(b.host.name, 'en', { numeric: true }));
    const keys = batch.map(({ host, key }) => ({
      host: host.name,
      type: keyType(key),
      fingerprint: fingerprint(key),
    }));
    const trusted = this.#prompts.inTurn(this.#asker, () => this.#prompts.trust(keys, this.#asker));
    for (const { answer } of batch) answer.resolve(trusted);
  }
}
