// An API's operations as tools. A spec may have thousands, so each is worked out when it is used.
import { hash } from 'node:crypto';
import type { ApiEntry } from '../../config/api-schema.ts';
import type { JsonSchema, RiskLevel } from '../../conversation/events.ts';
import type { Secrets } from '../../safety/secrets/secrets.ts';
import type { Outcome } from '../../tools/outcome.ts';
import { parametersOf } from '../../tools/schema/parameters.ts';
import type { Action, Tool, ToolContext } from '../../tools/tool.ts';
import { type Credential, credentialsOf, type Destination } from './access.ts';
import { perform } from './call/perform.ts';
import { requestOf } from './call/request.ts';
import { checked, type Fields, fieldsOf } from './fields.ts';
import { withToken } from './forwarding.ts';
import { ratingOf } from './rating.ts';
import { expander } from './schemas.ts';
import type { Named } from './selectors.ts';
import type { KeyPlace, Operation, Spec } from './spec/spec.ts';

export const DEFAULT_SECONDS = 30;
export const NO_SERVER = 'Its spec names no server to call. Set "baseUrl" in its entry.';

export interface LoadedApi {
  /** With its references filled in. */
  entry: ApiEntry;
  spec: Spec;
  destinationOf(operation: Operation): Destination | undefined;
  secrets: Secrets;
}

function describe({ name, id, method, path, summary, description, deprecated }: Named): string {
  // Its own name may be what the user calls it, and all that says what it does.
  const ownName = name.endsWith(id) ? '' : `(${id}) `;
  const texts = description.startsWith(summary.replace(/[.。]$/, ''))
    ? [description]
    : [summary, description];
  const about = texts.filter(Boolean).join('\n');
  return `${deprecated ? 'Deprecated. ' : ''}${ownName}${method} ${path}${about && `: ${about}`}`;
}

class OperationTool implements Tool<JsonSchema> {
  readonly name: string;
  readonly description: string;
  readonly source: string;
  readonly category?: string;
  readonly cacheSeconds?: number;
  readonly keywords: string;
  readonly digest: string;
  readonly #operation: Named;
  readonly #api: LoadedApi;
  readonly #expand: ReturnType<typeof expander>;
  #fields?: Fields;

  constructor(
    operation: Named,
    api: LoadedApi,
    expand: ReturnType<typeof expander>,
    digest: string,
  ) {
    this.name = operation.name;
    this.description = describe(operation);
    this.source = api.entry.name;
    this.category = operation.tags[0];
    this.cacheSeconds = api.entry.cacheSeconds;
    this.digest = `${digest} ${this.name}`;
    this.keywords = operation.returns;
    this.#operation = operation;
    this.#api = api;
    this.#expand = expand;
  }

  get risk(): RiskLevel {
    return ratingOf(this.#operation, this.#api.entry, this.#api.destinationOf(this.#operation))
      .level;
  }

  get inputSchema(): JsonSchema {
    return this.#ownFields().schema;
  }

  get parameters(): Tool<JsonSchema>['parameters'] {
    return parametersOf(this.inputSchema);
  }

  async prepare(written: JsonSchema, { caller }: ToolContext): Promise<Action> {
    const operation = this.#operation;
    const { entry, spec, secrets, destinationOf } = this.#api;
    const to = destinationOf(operation);
    if (!to) throw new Error(`${entry.name} cannot be called. Tell the user: ${NO_SERVER}`);
    const fields = this.#ownFields();
    const args = checked(written, fields);

    const call = { operation, fields, args, base: to.url, operations: spec.operations };
    const { request, given } = await requestOf({ ...call, taken: this.#taken() });

    // A base URL may hold a token. The rest is the model's, where a mask could hide something.
    const base = to.url.href.replace(/\/$/, '');
    const shown = request.url.href.replace(base, () => secrets.mask(base));
    const credentials = to.isConfigured ? credentialsOf(entry, operation.key) : [];
    const seconds = entry.timeout ?? DEFAULT_SECONDS;
    return {
      rating: ratingOf(operation, entry, to, given),
      proposal: {
        kind: 'call',
        source: entry.name,
        tool: this.name,
        request: `${operation.method} ${shown}`,
        arguments: JSON.stringify(args),
      },
      run({ signal }) {
        const send = (...more: Credential[]): Promise<Outcome> =>
          perform(request, { credentials: [...credentials, ...more], signal, seconds });
        const forwards = entry.forwardToken && to.isConfigured && caller?.role;
        return forwards ? withToken(caller.token, secrets, send) : send();
      },
    };
  }

  #taken(): KeyPlace[] {
    const { entry, spec } = this.#api;
    return [...credentialsOf(entry, this.#operation.key), ...spec.keys];
  }

  #ownFields(): Fields {
    return (this.#fields ??= fieldsOf(this.#operation, this.#taken(), this.#expand));
  }
}

export function toolsOf(operations: Named[], api: LoadedApi): Tool[] {
  const { entry, spec } = api;
  const expand = expander(spec.schemas);
  const taken = credentialsOf(entry).map(({ name }) => name);
  const digest = hash('sha256', [spec.digest, ...taken].join()).slice(0, 16);
  return operations.map((operation) => new OperationTool(operation, api, expand, digest));
}
