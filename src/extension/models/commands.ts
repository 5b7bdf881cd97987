// Each resolves to true once something has changed, so that a turn that failed can go on.
import { agentsIn, findProgram } from '../../engine/acp/presets.ts';
import { chosenModel } from '../../engine/models/chosen.ts';
import type { Host } from '../host.ts';
import type { Composer } from '../panel/composer.ts';
import { readableConfig } from '../readable-config.ts';
import { forgetKey, setKey, setUp, type StepName } from '../setup/wizard.ts';
import { pickChoice } from './choice-picker.ts';

/** The conversation that is shown goes over to what has been set up. */
async function setUpFor(host: Host, composer: Composer, from: StepName): Promise<boolean> {
  const isSaved = await setUp(host, from);
  if (isSaved) await composer.choose({});
  return isSaved;
}

/** An installed agent can be picked with no model set up. */
async function hasChoices({ belay }: Host, composer: Composer): Promise<boolean> {
  const config = readableConfig(belay);
  if (!config) return false;
  if (chosenModel(config, await composer.choice())) return true;
  return agentsIn(config).some((agent) => findProgram(agent, belay.home));
}

/** False if there is none, and the user would not set one up. */
export async function ensureModel(host: Host): Promise<boolean> {
  const { composer } = host.panels.active;
  const choice = await composer.choice();
  const chosen = choice.agent ?? chosenModel(host.belay.config(), choice);
  return chosen !== undefined || setUpFor(host, composer, 'model');
}

async function chooseModel(host: Host): Promise<boolean> {
  const { composer } = host.panels.active;
  if (!(await hasChoices(host, composer))) return setUpFor(host, composer, 'model');
  const picked = await pickChoice(host.belay, await composer.choice());
  if (picked === 'setup') return setUpFor(host, composer, 'provider');
  if (picked) await composer.choose(picked);
  return picked !== undefined;
}

export const MODEL_COMMANDS: Record<string, (host: Host) => Promise<unknown>> = {
  'belay.setUp': (host) => setUpFor(host, host.panels.active.composer, 'provider'),
  'belay.chooseModel': chooseModel,
  'belay.setKey': async (host) => setKey(host, await host.panels.active.composer.choice()),
  'belay.forgetKey': async (host) => forgetKey(host, await host.panels.active.composer.choice()),
};
