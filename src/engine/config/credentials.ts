// Which variables and values of a config are credentials, to be masked and kept from commands.
import { type ApiConfig, apiCredentials } from './apis.ts';
import type { Layer } from './layers.ts';
import { credentialVariables, literalCredentials } from './references.ts';
import { variableIn } from './schema.ts';
import type { ServerConfig } from './servers.ts';

export interface Credentials {
  /** The variables that the user's or a trusted source names as a credential. */
  secretVariables: string[];
  /** The credentials that are written out in them. */
  secretValues: string[];
}

export function credentialsOf(
  layers: Layer[],
  servers: ServerConfig[],
  apis: ApiConfig[],
): Credentials {
  const models = layers.flatMap((layer) => [layer, ...Object.values(layer.models ?? {})]);
  const ofApis = apis.map(apiCredentials);
  return {
    secretVariables: [
      ...models.flatMap((model) => (model?.apiKey ? variableIn(model.apiKey) : [])),
      ...servers.flatMap(({ entry }) => credentialVariables(entry)),
      ...ofApis.flatMap(({ variables }) => variables),
    ],
    secretValues: [
      ...servers.flatMap(({ entry }) => literalCredentials(entry)),
      ...ofApis.flatMap(({ values }) => values),
    ],
  };
}
