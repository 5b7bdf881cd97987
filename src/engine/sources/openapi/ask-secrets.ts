import { asApi } from '../../config/a2a.ts';
import type { LoadedConfig } from '../../config/load.ts';
import { askForValues } from '../../config/variables.ts';
import type { Ports } from '../../ports.ts';
import { storedValues } from './settings.ts';

export async function askSecrets(
  name: string,
  { apis, remoteAgents, trust }: LoadedConfig,
  ports: Ports,
  signal: AbortSignal,
): Promise<void> {
  const api = [...apis, ...remoteAgents.map(asApi)].find((each) => each.name === name);
  if (!api) {
    const isUntrusted = trust.waiting.some(({ key }) =>
      [`openapi.${name}`, `a2a.${name}`].includes(key),
    );
    throw new Error(
      isUntrusted
        ? `The API "${name}" is this project's, which is not trusted yet.`
        : `There is no API named "${name}".`,
    );
  }
  await askForValues(storedValues(api), ports, signal);
}
