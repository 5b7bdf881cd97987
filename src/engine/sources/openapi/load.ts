// From an entry to its tools and its mistakes.
import { stat } from 'node:fs/promises';
import type { ApiEntry } from '../../config/api-schema.ts';
import type { ApiConfig } from '../../config/apis.ts';
import { lineIn } from '../../config/jsonc-file.ts';
import { resolvePath } from '../../config/layers.ts';
import type { Mistake } from '../../config/mistake.ts';
import { errorText } from '../../conversation/messages.ts';
import { readUpTo } from '../../read-up-to.ts';
import { anySignal } from '../../signals.ts';
import type { SourceParts, ToolSource } from '../../tools/source.ts';
import { credentialsOf, type Destination, destinations, webUrl } from './access.ts';
import { contentOf, send } from './call/send.ts';
import { namesOf } from './names.ts';
import { idleSelectors, isIncluded } from './selectors.ts';
import { specOf } from './spec/cached.ts';
import type { Spec } from './spec/spec.ts';
import { DEFAULT_SECONDS, NO_SERVER, toolsOf } from './tools.ts';

const MAX_MB = 50;

export interface Loaded extends Pick<ToolSource, 'state' | 'fault' | 'mistakes' | 'tools'> {
  /** Of its spec. */
  digest?: string;
}

/** Undefined for a URL. */
export function pathOf({ spec = '' }: ApiEntry, { base }: ApiConfig): string | undefined {
  return /^https?:\/\//i.test(spec) ? undefined : resolvePath(spec.replaceAll('\\', '/'), base);
}

export function down({ file, line = 1 }: Pick<ApiConfig, 'file' | 'line'>, fault: string): Loaded {
  return { state: 'down', fault, tools: [], mistakes: [{ file, line, message: fault }] };
}

async function readSpecFile(path: string): Promise<Buffer> {
  const stats = await stat(path).catch(() => undefined);
  if (!stats) throw new Error(`there is no file ${path}`);
  const bytes = readUpTo(path, stats, MAX_MB * 2 ** 20);
  if (!bytes) throw new Error(`it is not a file of at most ${MAX_MB} MB`);
  return bytes;
}

/** The spec may lie on a host that is not the API, so it gets the credentials only if it asks. */
async function fetchSpec(entry: ApiEntry, stop: AbortSignal): Promise<Buffer> {
  const { spec = '', baseUrl = spec, timeout: seconds = DEFAULT_SECONDS } = entry;
  const request = { method: 'GET', url: new URL(spec) };
  const timeout = AbortSignal.timeout(Math.ceil(seconds * 1000));
  const sending = { signal: anySignal([stop, timeout]), mayLeave: true };
  const credentials = webUrl(baseUrl)?.origin === request.url.origin ? credentialsOf(entry) : [];
  try {
    let response = await send(request, { ...sending, credentials: [] });
    if ([401, 403].includes(response.status) && credentials.length > 0) {
      await contentOf(response, MAX_MB);
      response = await send(request, { ...sending, credentials });
    }
    const bytes = await contentOf(response, MAX_MB);
    if (!response.ok) throw new Error(`HTTP ${response.status}`);
    return bytes;
  } catch (error) {
    throw timeout.aborted ? new Error(`it timed out after ${seconds} s`) : error;
  }
}

function doubtOf(to?: Destination): string[] {
  if (!to) return [NO_SERVER];
  if (to.isConfigured) return [];
  return [
    `Its spec names ${to.url.origin}, which your settings do not. ` +
      'Each call asks, and carries no credentials, until you set "baseUrl".',
  ];
}

function loadedFrom(spec: Spec, entry: ApiEntry, config: ApiConfig, parts: SourceParts): Loaded {
  const { auth } = entry;
  if (auth && 'apiKey' in auth && !auth.name && spec.keys.length === 0) {
    return down(config, 'Its spec does not say where an API key goes. Set "auth.name".');
  }
  const names = namesOf(spec.operations, entry.prefix);
  const all = spec.operations.map((operation, index) => ({ ...operation, name: names[index]! }));
  const destinationOf = destinations(spec, { entry, config, home: parts.home });
  const offered = all.filter((operation) => isIncluded(operation, entry));

  const path = pathOf(entry, config);
  const inEntry = { file: config.file, line: config.line ?? 1 };
  const inSpec = spec.mistakes.map((mistake): Mistake => {
    if (path) return { ...mistake, file: path };
    return {
      ...mistake,
      ...inEntry,
      message: `Line ${mistake.line} of its spec: ${mistake.message}`,
    };
  });
  const doubts = [
    ...doubtOf(destinationOf()),
    ...idleSelectors(all, entry).map(
      (selector) => `"${selector}" fits no operation of ${entry.name}.`,
    ),
  ];
  return {
    state: 'ready',
    digest: spec.digest,
    tools: toolsOf(offered, { entry, spec, destinationOf, secrets: parts.secrets }),
    mistakes: [
      ...inSpec,
      ...doubts.map((message): Mistake => ({ ...inEntry, message, mild: true })),
    ],
  };
}

/** `entry` has its references filled in. It never rejects. */
export async function load(
  entry: ApiEntry,
  config: ApiConfig,
  parts: SourceParts,
  signal: AbortSignal,
): Promise<Loaded> {
  const path = pathOf(entry, config);
  let bytes: Buffer | undefined;
  try {
    bytes = await (path ? readSpecFile(path) : fetchSpec(entry, signal));
    const spec = await specOf(bytes, path ?? entry.spec ?? '', parts.home, signal);
    return loadedFrom(spec, entry, config, parts);
  } catch (error) {
    const cause = errorText(error).replace(/\.$/, '');
    const place = path && bytes ? { file: path, line: lineIn(cause) } : config;
    const withoutQuery = config.entry.spec?.replace(/\?.*/, '');
    return down(place, parts.secrets.mask(`The spec ${withoutQuery} cannot be read: ${cause}.`));
  }
}
