// Checks all that Belay depends on, side by side.
import { chosenModel } from '../models/chosen.ts';
import type { LoadedConfig } from '../config/load.ts';
import type { Ports, SecretRequest } from '../ports.ts';
import type { StoreOptions } from '../store/database.ts';
import { checkAgents } from './agents.ts';
import { checkConfig } from './config.ts';
import type { Finding } from './finding.ts';
import { checkHosts, signInUnasked } from './hosts.ts';
import { checkModels, modelNames } from './models.ts';
import type { Patient } from './patient.ts';
import { checkRipgrep } from './ripgrep.ts';
import { checkSources } from './sources.ts';
import { checkStore } from './store.ts';
import { startVisit, type VisitOptions } from './visit.ts';

type Overrides = Pick<Ports, 'signIn' | 'askValue' | 'log'> & {
  store: StoreOptions;
  programWaitMs: number;
};

interface DoctorOptions<Engine> extends VisitOptions {
  /** Starts an engine for the doctor alone, with the host's ports but for these. */
  start(overrides: Overrides): Promise<Engine>;
  folders: string[];
  ripgrep: Ports['ripgrep'];
  /** Hosts to check beside those of the config's groups. */
  hosts?: string[];
  /** A password that the host would give without asking. */
  remembered?(request: SecretRequest, engine: Engine): Promise<string | undefined>;
}

const ignore = (): void => {};

function readConfig(engine: Patient): LoadedConfig | undefined {
  try {
    return engine.config();
  } catch {
    // `checkConfig` says why.
    return undefined;
  }
}

/** Has every key masked before any check, since a server's error can quote one not its own. */
async function maskKeys({ models, secrets }: Patient, config: LoadedConfig): Promise<void> {
  const named = [...config.secretVariables, 'BELAY_API_KEY'].map((name) => process.env[name]);
  const kept = modelNames(config).map((model) =>
    // The model's own check reports a key that cannot be read.
    models.keyFor(config, chosenModel(config, { model })).catch(() => undefined),
  );
  for (const key of [...named, ...(await Promise.all(kept))]) if (key) secrets.hold(key);
}

/** Resolves when all has been reported, and all that was started has ended. */
export async function runDoctor<Engine extends Patient>(
  options: DoctorOptions<Engine>,
): Promise<Finding[]> {
  const { folders, hosts = [], ripgrep, remembered } = options;
  const findings: Finding[] = [];
  const visit = startVisit(options, findings, (text) => engine.secrets.mask(text));
  const engine: Engine = await options.start({
    // The real store may be what is broken.
    store: { scratch: true },
    signIn: signInUnasked(visit, async (request) => remembered?.(request, engine)),
    askValue: async () => undefined,
    log: { info: ignore, warn: ignore, error: ignore },
    // `checkSources` waits for each server on its own.
    programWaitMs: 1,
  });
  try {
    const config = readConfig(engine);
    if (config) await maskKeys(engine, config);
    const sources = config && checkSources(visit, engine);
    await Promise.all([
      checkConfig(visit, engine, config, sources),
      checkStore(visit, engine.home),
      checkRipgrep(visit, ripgrep),
      checkHosts(visit, engine, config, hosts),
      config && checkModels(visit, engine, config),
      config && checkAgents(visit, config, folders),
      sources,
    ]);
    return findings;
  } finally {
    await engine.close();
  }
}
