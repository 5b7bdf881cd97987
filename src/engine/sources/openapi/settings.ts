// An API's entry with its variables and secrets filled in, or what the user must do first.
import type { ApiEntry } from '../../config/api-schema.ts';
import { type ApiConfig, apiCredentials } from '../../config/apis.ts';
import { referencesIn } from '../../config/references.ts';
import { fillIn, readStored, type StoredValue, storedValuesOf } from '../../config/variables.ts';
import { errorText } from '../../conversation/messages.ts';
import type { SourceParts, ToolSource } from '../../tools/source.ts';
import { basicToken, credentialsOf, webUrl } from './access.ts';

/** Of a cookie, or of a parameter in `baseUrl`. */
const SECRET_NAME = /sess|sid|token|key|auth|secret|sig|jwt|^code$/i;
/** A shorter token may be a word, which is not masked by itself. */
const SHORT = 8;

export interface Settings {
  entry: ApiEntry;
  /** Why it cannot be used. */
  fault?: string;
  secrets?: ToolSource['secrets'];
}

export function storedValues({ name, file, entry }: ApiConfig): StoredValue[] {
  const { spec, baseUrl, auth = {}, headers = {} } = entry;
  const texts = [
    spec ?? '',
    baseUrl ?? '',
    ...Object.values<string>(auth),
    ...Object.values(headers),
  ];
  return storedValuesOf(texts.flatMap(referencesIn), { server: name, file });
}

function flawOf(entry: ApiEntry): string | undefined {
  const { spec = '', baseUrl, auth } = entry;
  if (baseUrl !== undefined && !webUrl(baseUrl)) {
    return 'Its "baseUrl" must start with http:// or https://.';
  }
  const urls = [webUrl(spec), webUrl(baseUrl ?? '')];
  if (urls.some((url) => url?.username || url?.password)) {
    return 'A URL cannot hold a user or a password. Put them in "auth".';
  }
  if (auth && 'bearer' in auth && !auth.bearer) return 'Its "auth.bearer" is empty.';
  if (auth && 'apiKey' in auth && !auth.apiKey) return 'Its "auth.apiKey" is empty.';
  const odd = credentialsOf(entry, { name: 'apiKey', in: 'header' }).find(
    (credential) => credential.in !== 'query' && /[^\t -~]/.test(credential.value),
  );
  return odd && `Its "${odd.name}" has characters that no header can have.`;
}

/**
 * The further forms in which a reply may quote the credential: as it was sent, or decoded. In
 * these, one is masked that is too short to be masked alone.
 */
function formsOf(auth: ApiEntry['auth']): string[] {
  if (!auth || 'apiKey' in auth) return [];
  if ('bearer' in auth) {
    return auth.bearer && auth.bearer.length < SHORT ? [`Bearer ${auth.bearer}`] : [];
  }
  const token = basicToken(auth).replace(/=+$/, '');
  return auth.password ? [token, `${auth.username}:${auth.password}`] : [token];
}

function holdCredentials(config: ApiConfig, entry: ApiEntry, { secrets }: SourceParts): void {
  const named = credentialsOf(entry).filter(
    (each) => each.in !== 'header' && SECRET_NAME.test(each.name),
  );
  const values = [
    ...apiCredentials(config).variables.map((name) => process.env[name] ?? ''),
    ...apiCredentials({ entry }).values,
    ...named.map(({ value }) => value),
    ...formsOf(entry.auth),
  ];
  for (const value of values) secrets.hold(value);
}

/** It never rejects. */
export function settingsOf(config: ApiConfig, parts: SourceParts): Promise<Settings> {
  return filledIn(config, parts).catch((error) => ({
    entry: config.entry,
    fault: `Its secrets cannot be read: ${errorText(error)}`,
  }));
}

async function filledIn(config: ApiConfig, parts: SourceParts): Promise<Settings> {
  const { name, entry, mistake } = config;
  if (mistake) return { entry, fault: mistake };
  if (parts.ports.restricted()) return { entry, fault: 'No API is loaded in Restricted Mode.' };

  const values = storedValues(config);
  const { stored, lack: unanswered } = await readStored(values, parts);
  const secrets = values.map(({ label, reference }) => ({
    name: label,
    isSet: !!stored.get(reference),
  }));
  if (unanswered) {
    const advice = `Give it in Belay's view of tools, or with: belay api login ${name}`;
    return { entry, fault: `${unanswered} ${advice}`, secrets };
  }
  const { filled, lack } = fillIn(entry, { stored, folders: parts.ports.folders() });
  if (lack) {
    const advice = 'Set it before Belay starts, or write ${secret:NAME}.';
    return { entry, secrets, fault: `${lack} ${advice}` };
  }
  holdCredentials(config, filled, parts);
  return { entry: { ...filled, name }, secrets, fault: flawOf(filled) };
}
