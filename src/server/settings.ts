// Reads server.json. It is a file of its own, so that no project can say who signs in.
import { statSync } from 'node:fs';
import { dirname } from 'node:path';
import { configMistake, type JsoncFile, mistakesIn } from '../engine/config/jsonc-file.ts';
import { resolvePath } from '../engine/config/layers.ts';
import { belayHome } from '../engine/config/load.ts';
import { substitute } from '../engine/config/references.ts';
import { isInside } from '../engine/safety/paths.ts';
import { linkTrail } from '../engine/sources/files/real-path.ts';
import { type ServerSettings, serverSettingsSchema } from './settings-schema.ts';

const SHORTEST_SECRET = 32;

export interface Settings extends ServerSettings {
  /** The variables that the secrets came from. They are masked, and kept from commands. */
  secretVariables: string[];
}

/** By any of their names, so that no link hides it. */
function holds(folder: string, path: string): boolean {
  return linkTrail(folder).some((outer) => linkTrail(path).some((inner) => isInside(inner, outer)));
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
  const { folder, pages } = data;
  const own = [path, belayHome()];
  // Else an edit of low risk could give out roles, or put a script on the page that has the tokens.
  if (folder && [...own, pages].some((each) => each && holds(folder, each))) {
    fail('folder', 'users can edit it, so it must not hold this file, BELAY_HOME or "pages"');
  }
  if (pages && [...own, folder].some((each) => each && holds(pages, each))) {
    fail('pages', 'anybody can read it, so it must not hold this file, BELAY_HOME or "folder"');
  }
  return { ...data, secretVariables };
}
