// The remote A2A agents, kept in step with their entries and their cards.
import { asApi, type RemoteAgentConfig } from '../../config/a2a.ts';
import type { LoadedConfig } from '../../config/load.ts';
import { errorText } from '../../conversation/messages.ts';
import { anySignal } from '../../signals.ts';
import type { SourceParts, ToolSource, ToolSources } from '../../tools/source.ts';
import { atMost, unlessAborted } from '../../waiting.ts';
import { credentialsOf, webUrl } from '../openapi/access.ts';
import { type Settings, settingsOf } from '../openapi/settings.ts';
import { connect } from './connect.ts';
import { agentTool } from './tool.ts';

/** How long the first question waits for a card. No later one does. */
const FIRST_WAIT_MS = 1000;
const CARD_SECONDS = 15;
/** After this long a card is fetched again, while the turn goes on. */
const FRESH_MS = { ready: 5 * 60_000, down: 30_000, starting: Infinity };

type Standing = Pick<ToolSource, 'state' | 'fault' | 'tools'>;

const STARTING: Standing = { state: 'starting', fault: 'Its card has not arrived yet.', tools: [] };

interface Known {
  config: RemoteAgentConfig;
  /** Differs once the entry or a credential does. */
  version: string;
  standing: Standing;
  triedAt: number;
  loading?: Promise<void>;
  wait?: Promise<void>;
}

function down(fault: string): Standing {
  return { state: 'down', fault, tools: [] };
}

export class RemoteAgents implements ToolSources {
  readonly #parts: SourceParts;
  readonly #known = new Map<string, Known>();
  readonly #life = new AbortController();

  constructor(parts: SourceParts) {
    this.#parts = parts;
  }

  list({ remoteAgents }: LoadedConfig, signal: AbortSignal): Promise<ToolSource[]> {
    for (const name of this.#known.keys()) {
      if (!remoteAgents.some((config) => config.name === name)) this.#known.delete(name);
    }
    return Promise.all(remoteAgents.map((config) => this.#source(config, signal)));
  }

  async restart(name: string): Promise<void> {
    const known = this.#known.get(name);
    if (!known) return;
    this.#known.delete(name);
    await this.#source(known.config, new AbortController().signal);
    await this.#known.get(name)?.loading;
  }

  async close(): Promise<void> {
    this.#life.abort();
  }

  async #source(config: RemoteAgentConfig, signal: AbortSignal): Promise<ToolSource> {
    const { name, file, line, mistake } = config;
    const settings = await this.#settingsOf(config);
    const version = JSON.stringify([config.entry, settings]);
    let known = this.#known.get(name);
    if (known?.version !== version) {
      known = { config, version, standing: STARTING, triedAt: 0 };
      this.#known.set(name, known);
      known.loading = this.#load(known, settings);
      known.wait = atMost(FIRST_WAIT_MS, known.loading);
    } else if (Date.now() - known.triedAt > FRESH_MS[known.standing.state]) {
      known.loading = this.#load(known, settings);
    }
    await unlessAborted(Promise.resolve(known.wait), signal);
    const mistakes = mistake ? [{ file, line: line ?? 1, message: mistake }] : [];
    const { secrets } = settings;
    return { kind: 'agent', name, file, line, secrets, mistakes, ...known.standing };
  }

  async #settingsOf(config: RemoteAgentConfig): Promise<Settings> {
    const api = asApi(config);
    if (!this.#parts.ports.restricted()) return settingsOf(api, this.#parts);
    return { entry: api.entry, fault: 'No remote agent is called in Restricted Mode.' };
  }

  async #load(known: Known, settings: Settings): Promise<void> {
    known.triedAt = Infinity;
    const standing = await this.#standingOf(known.config, settings);
    known.triedAt = Date.now();
    if (this.#life.signal.aborted) return;
    known.standing = standing;
    this.#parts.changed();
  }

  async #standingOf(config: RemoteAgentConfig, { entry, fault }: Settings): Promise<Standing> {
    if (fault) return down(fault);
    const url = webUrl(entry.spec ?? '');
    if (!url) return down('Its "url" must start with http:// or https://.');
    const timeout = AbortSignal.timeout(CARD_SECONDS * 1000);
    try {
      const signal = anySignal([this.#life.signal, timeout]);
      const connection = await connect({ url, credentials: credentialsOf(entry) }, signal);
      return { state: 'ready', tools: [agentTool({ ...connection, entry: config.entry })] };
    } catch (error) {
      const cause = timeout.aborted ? `No answer within ${CARD_SECONDS} s.` : errorText(error);
      return down(this.#parts.secrets.mask(`It cannot be used: ${cause}`));
    }
  }
}
