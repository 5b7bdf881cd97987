// Entries of `json.schemas` and `jsonValidation`, read as VS Code reads them.
import { isAbsolute, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import picomatch from 'picomatch';
import { isObject } from '../../engine/is-object.ts';
import { forwardSlashes } from '../../engine/sources/files/disk-view.ts';

export interface Association {
  fileMatch: string[];
  /** Absolute. */
  url?: string;
  /** Written out in the entry. It takes the place of what is at `url`. */
  schema?: object;
}

interface Base {
  /** Where relative paths start. */
  folder: string | undefined;
  /** In a workspace's settings, `/a.json` starts there too. */
  isRoot?: boolean;
}

function absoluteUrl(url: string, { folder, isRoot }: Base): string | undefined {
  if (/^[a-z][\w+.-]+:/i.test(url)) return URL.parse(url)?.href;
  const [path = '', fragment] = url.split('#');
  const whole = isAbsolute(path) && !isRoot ? path : folder && join(folder, path);
  return whole && pathToFileURL(whole).href + (fragment ? `#${fragment}` : '');
}

/** Passes over whatever is malformed. */
export function associationsIn(entries: unknown, base: Base): Association[] {
  if (!Array.isArray(entries)) return [];
  return entries.filter(isObject).map(({ fileMatch, url, schema }) => ({
    fileMatch: [fileMatch].flat().filter((glob) => typeof glob === 'string'),
    url: typeof url === 'string' && url ? absoluteUrl(url, base) : undefined,
    schema: isObject(schema) ? schema : undefined,
  }));
}

/** A glob fits the end of the path, and the last one that fits decides. */
function appliesTo(file: string, globs: string[]): boolean {
  const fits = (glob: string): boolean => {
    const end = glob.replace(/^!?\/?/, '').replace(/[()]/g, '\\$&');
    return picomatch.isMatch(forwardSlashes(file), `**/${end}`, { dot: true });
  };
  return globs.findLast(fits)?.startsWith('!') === false;
}

export function schemasFor(file: string, all: Association[]): (string | object)[] {
  const fitting = all.filter(({ fileMatch }) => appliesTo(file, fileMatch));
  return [...new Set(fitting.flatMap(({ schema, url }) => schema ?? url ?? []))];
}

/** `url` has no fragment. */
export function naming(url: string, all: Association[]): Association | undefined {
  return all.findLast((each) => each.url?.split('#')[0] === url);
}
