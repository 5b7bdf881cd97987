// Reads server.json. It is a file of its own, so that no project can say who signs in.
import { statSync } from 'node:fs';
import { dirname } from 'node:path';
import { configMistake, type JsoncFile, mistakesIn } from '../engine/config/jsonc-file.ts';
import { resolvePath } from '../engine/config/layers.ts';
import { substitute } from '../engine/config/references.ts';
import { isInside } from '../engine/safety/paths.ts';
import { type ServerSettings, serverSettingsSchema } from './settings-schema.ts';

const SHORTEST_SECRET = 32;

export interface Settings extends ServerSettings {
  /** The variables that the secrets came from. They are masked, and kept from commands. */
  secretVariables: string[];
}

/** Checks what the file at `path` holds, and fills in its variables. */
export function settingsOf(path: string, { value, lineOf }: Partial<JsoncFile>): Settings {
  const { data, error } = serverSettingsSchema.safeParse(value ?? {});
  if (error) throw configMistake(path, mistakesIn(error.issues, lineOf));
  const secretVariables: string[] = [];

  function fail(key: string, message: string): never {
    throw configMistake(path, mistakesIn([{ path: key.split('.'), message }], lineOf));
  }

  function filled(key: string, text: string): string {
    return substitute(text, ({ name }) => {
      const secret = process.env[name]?.trim() || fail(key, `the variable ${name} is not set`);
      secretVariables.push(name);
      const isPartOfUrl = text.includes('://');
      return isPartOfUrl ? encodeURIComponent(secret) : secret;
    });
  }

  for (const key of ['jwt', 'proxy'] as const) {
    const signIn = data[key];
    if (!signIn?.secret) continue;
    signIn.secret = filled(`${key}.secret`, signIn.secret);
    if (Buffer.byteLength(signIn.secret) < SHORTEST_SECRET) {
      fail(`${key}.secret`, `expected a secret of at least ${SHORTEST_SECRET} bytes`);
    }
  }
  data.store.url &&= filled('store.url', data.store.url);
  for (const key of ['folder', 'pages'] as const) {
    const folder = (data[key] &&= resolvePath(data[key], dirname(path)));
    if (folder && !statSync(folder, { throwIfNoEntry: false })?.isDirectory()) {
      fail(key, `there is no folder ${folder}`);
    }
  }
  const { folder, pages = path } = data;
  // Else an edit of low risk could give out roles, or put a script on the page that has the tokens.
  if (folder && [path, pages].some((each) => isInside(each, folder))) {
    fail('folder', 'users can edit what is in it, so it must hold neither this file nor "pages"');
  }
  return { ...data, secretVariables };
}
