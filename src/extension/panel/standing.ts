import { unwatchFile, watchFile } from 'node:fs';
import * as vscode from 'vscode';
import type { Belay } from '../../belay.ts';
import { rulesIn } from '../../engine/context/system-prompt.ts';
import type { Event } from '../../engine/conversation/events.ts';
import type { ActiveGuidance, Standing } from '../../webview/protocol/conversation.ts';
import { MemoryStanding } from '../memories/standing.ts';
import { untrustedEntries } from '../safety/project-trust.ts';
import { watchConfig } from '../setup/config-watch.ts';

const TRUST_POLL_MS = 500;

/** Tells a panel what holds for one conversation beyond its last page, and when that changes. */
export class StandingWatch implements vscode.Disposable {
  readonly memory: MemoryStanding;
  readonly #belay: Belay;
  readonly #id: string;
  readonly #tell: (change: Partial<Standing>) => void;
  readonly #listeners: vscode.Disposable;

  constructor(belay: Belay, id: string, tell: (change: Partial<Standing>) => void) {
    this.#belay = belay;
    this.#id = id;
    this.#tell = tell;
    this.memory = new MemoryStanding(belay, id, tell);
    // Trust can be given in any window, and on the command line.
    const trustFile = belay.trust().path;
    watchFile(trustFile, { interval: TRUST_POLL_MS, persistent: false }, this.#tellTrust);
    this.#listeners = vscode.Disposable.from(
      new vscode.Disposable(() => unwatchFile(trustFile, this.#tellTrust)),
      new vscode.Disposable(belay.background.onChange(this.#tellRunning)),
      watchConfig(belay.home, this.#tellTrust),
      this.memory,
    );
    this.#tellTrust();
    this.#tellRunning();
    this.#tellStored().catch(belay.log.error);
  }

  notice(events: Event[]): void {
    if (!events.some(({ type }) => type === 'prefix')) return;
    this.#tellTrust();
    this.#tellStored().catch(this.#belay.log.error);
  }

  readonly #tellTrust = (): void =>
    this.#tell({ untrusted: untrustedEntries(this.#belay).length > 0 });

  /** Those of all conversations, since a version or a fork shows the cards of its original. */
  readonly #tellRunning = (): void =>
    this.#tell({ running: this.#belay.background.list().map(({ id }) => id) });

  async #tellStored(): Promise<void> {
    const { conversations } = this.#belay;
    const entry = await conversations.get(this.#id);
    if (!entry) return;
    const { guidance, plan = [] } = await conversations.standing(this.#id);
    const versions = entry.lineage ? await (await conversations.history()).versions(entry.id) : [];
    const active = [...(await this.#rulesOfPrompt()), ...guidance];
    this.#tell({
      guidance: active.map(({ kind, id, name, path, why }) => ({ kind, id, name, path, why })),
      plan: plan.every(({ done }) => done) ? [] : plan,
      versions: Math.max(versions.length, 1),
    });
  }

  /** Those that always apply are part of the system prompt, and have no event of their own. */
  async #rulesOfPrompt(): Promise<ActiveGuidance[]> {
    const { conversations, guide, config } = this.#belay;
    const prefix = (await conversations.events(this.#id, ['prefix'])).at(-1);
    const ids = prefix?.type === 'prefix' ? [...rulesIn(prefix.system).keys()] : [];
    if (ids.length === 0) return [];
    // The next turn reports a mistake in the config.
    const onDisk = await Promise.resolve()
      .then(() => guide.list(config()))
      .catch(() => []);
    return ids.map((id) => {
      const { name = id, path = id } = onDisk.find((each) => each.id === id) ?? {};
      return { kind: 'rule', id, name, path, why: { code: 'guidance-always' } };
    });
  }

  dispose(): void {
    this.#listeners.dispose();
  }
}
