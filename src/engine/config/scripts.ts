// The files that may be script tools, and how long trust in one lasts.
import { hash } from 'node:crypto';
import { readdirSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { readUpTo } from '../read-up-to.ts';
import type { Section } from './section.ts';
import type { TrustEntry, TrustFile } from './trust.ts';

const SCRIPT = /\.[cm]?[jt]s$/i;
/** Hidden files, helpers, declarations and tests. */
const NO_TOOL = /^[._]|\.(?:d|test|spec)\.\w+$/i;
const MAY_RUN = 'may run, also when edited';
/** The config is read often, and with it each script of a project that has some trust. */
const MAX_DIGESTED_BYTES = 1e6;

export interface ScriptFile {
  /** The file's name, which is also that of its source. */
  name: string;
  path: string;
}

function isScriptName(name: string): boolean {
  return SCRIPT.test(name) && !NO_TOOL.test(name);
}

function scriptsIn(folder: string): ScriptFile[] {
  try {
    return readdirSync(folder, { withFileTypes: true })
      .filter((entry) => !entry.isDirectory() && isScriptName(entry.name))
      .map(({ name }) => ({ name, path: join(folder, name) }));
  } catch {
    // Most people have no such folder.
    return [];
  }
}

/** Trust goes by a file's name: whoever writes a tool saves it many times. */
export function trustEntryOf({ name, path }: ScriptFile): TrustEntry {
  return { source: dirname(path), key: name, value: MAY_RUN };
}

function versionOf({ source, key }: TrustEntry): string | undefined {
  const path = join(source, key);
  try {
    const bytes = readUpTo(path, statSync(path), MAX_DIGESTED_BYTES);
    return bytes && `${hash('sha256', bytes)} ${key}`;
  } catch {
    // Loading it says what is wrong.
    return undefined;
  }
}

/**
 * Ends the trust in a name whose file is gone, since a pull could bring any file of that name.
 * One that comes back as it was while trusted, as after a switch of branches, has its trust back.
 */
export function followScripts(trust: TrustFile, present: TrustEntry[]): void {
  if (!trust.exists()) return;
  const isThere = ({ source, key }: TrustEntry): boolean =>
    present.some((each) => each.source === source && each.key === key);
  trust.remove((entry) => entry.value === MAY_RUN && !isThere(entry));
  const lacking = trust.lacking(present);
  const known = trust.versions();
  for (const entry of present) {
    const version = versionOf(entry);
    if (!version) continue;
    const [isTrusted, isKnown] = [!lacking.includes(entry), known.includes(version)];
    if (isTrusted && !isKnown) trust.addVersion(version);
    if (isKnown && !isTrusted) trust.add(entry);
  }
}

export function readScripts(home: string, folder: string | undefined): Section<ScriptFile> {
  const ownFolder = join(home, 'tools');
  const source = folder ? join(folder, '.belay', 'tools') : ownFolder;
  const own = scriptsIn(ownFolder);
  const ofProject = source === ownFolder ? [] : scriptsIn(source);
  return {
    entries: ofProject.map(trustEntryOf),
    inEffect(isTrusted) {
      const trusted = ofProject.filter((file) => isTrusted(trustEntryOf(file)));
      return [...trusted, ...own.filter((file) => !trusted.some(({ name }) => name === file.name))];
    },
  };
}
