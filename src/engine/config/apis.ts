// The APIs of every config, and their credentials.
import { type ApiEntry, apiSchema } from './api-schema.ts';
import { type Listed, type ListSection, readList } from './listed.ts';
import { credentialsIn, referencesIn, type Slot } from './references.ts';
import type { Origin } from './section.ts';

/** Names of what calls take as arguments too, which a mask would make unusable. */
const NO_SECRET =
  /id$|tenant|org|project|user|version|lang|agent|accept|region|env|team|host|type|namespace/i;
const SECRET = /token|key$|secret|auth(?!or)|sess|sign|pass/i;

export type ApiConfig = Listed<ApiEntry>;

export function readApis(origins: Origin[]): ListSection<ApiEntry> {
  return readList(origins, {
    key: 'openapi',
    noun: 'API',
    schema: apiSchema,
    needs: { key: 'spec', message: 'expected a path or a URL' },
    salvage: ({ failOnLoadError }) => ({ failOnLoadError: failOnLoadError === true }),
  });
}

/** What `auth` holds is a credential, and so is a header's variable unless its name says otherwise. */
function slotsOf({ spec = '', baseUrl = '', auth, headers = {} }: ApiEntry): Slot[] {
  const secret = Object.entries(auth ?? {}).filter(([key]) => !/name|^in$/.test(key));
  const inHeaders = Object.entries(headers).map(([name, text]): Slot => {
    const variables = referencesIn(text).map((reference) => reference.name);
    const says = (pattern: RegExp): boolean =>
      [name, ...variables].some((each) => pattern.test(each));
    const isSecret = variables.length > 0 && (says(SECRET) || !says(NO_SECRET));
    return [isSecret ? 'token' : name, text];
  });
  return [
    ['spec', spec],
    ['baseUrl', baseUrl],
    ...secret.map(([, text]): Slot => ['password', text]),
    ...inHeaders,
  ];
}

/** The credentials that an API's entry names as variables, and those that it writes out. */
export function apiCredentials({ entry }: Pick<ApiConfig, 'entry'>): {
  variables: string[];
  values: string[];
} {
  return credentialsIn(slotsOf(entry), entry.headers);
}
