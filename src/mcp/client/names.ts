// The names that the model and the user's rules know tools by. Who had a name is kept on disk, so
// that it does not depend on which server starts first.
import { hash } from 'node:crypto';
import { mkdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { patternMatches } from '../../engine/safety/patterns.ts';
import { writeWhole } from '../../engine/write-whole.ts';

type Owner = [server: string, tool: string];
type Owners = Map<string, Owner>;

export interface Setting {
  home: string;
  workspace: string;
  /** All that are configured, running or not. */
  servers: string[];
  /** The patterns of the user's rules that allow. */
  allowed: string[];
  reservedNames: string[];
}

const VALID = /^[A-Za-z_][\w-]{0,63}$/;

function plain(text: string): string {
  return text.replace(/[^\w-]+/g, '_').replace(/^[_-]+|_+$/g, '');
}

/** From the best to the last resort. */
function candidates([server, tool]: Owner): string[] {
  const full = plain(`${server}_${tool}`);
  const digest = hash('sha256', JSON.stringify([server, tool]));
  const stem = /^[A-Za-z]/.test(full) ? full : plain(`tool_${full}`);
  // Without its Chinese, say, a name would be mistaken for another.
  const readable = /^[ -~]+$/.test(tool) ? [plain(tool), full] : [];
  const hashed = [`${stem.slice(0, 57)}_${digest.slice(0, 6)}`, `tool_${digest.slice(0, 59)}`];
  return [tool, ...readable, ...hashed].filter((name) => VALID.test(name));
}

function readOwners(path: string): Owners {
  try {
    return new Map(JSON.parse(readFileSync(path, 'utf8')));
  } catch {
    return new Map();
  }
}

function isSame(one: Owner | undefined, other: Owner): boolean {
  return one?.[0] === other[0] && one[1] === other[1];
}

function remember(path: string, before: Owners, given: Owners): void {
  if ([...given].every(([name, owner]) => isSame(before.get(name), owner))) return;
  mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
  const all = [...new Map([...before, ...given])];
  writeWhole(path, JSON.stringify(all), { mode: 0o600, fsync: false });
}

/** A name stays with its last owner while that server is configured, or a rule allows the name. */
function isKept(name: string, [server]: Owner, { servers, allowed }: Setting): boolean {
  const covers = (pattern: string): boolean => pattern !== '*' && patternMatches(pattern, name);
  return servers.includes(server) || allowed.some(covers);
}

/** A distinct and valid name for each of `tools`, in their order. */
export function nameTools(tools: Owner[], setting: Setting): string[] {
  const files = ['anywhere', hash('sha256', setting.workspace).slice(0, 32)]
    .map((name) => join(setting.home, 'tool-names', name))
    .map((path) => ({ path, owners: readOwners(path) }));
  const known: Owners = new Map(files.flatMap(({ owners }) => [...owners]));
  const given: Owners = new Map();
  const names: string[] = [];

  function give(fits: (name: string, tool: Owner) => boolean): void {
    for (const [index, tool] of tools.entries()) {
      if (names[index]) continue;
      const name = candidates(tool).find(
        (each) => !given.has(each) && !setting.reservedNames.includes(each) && fits(each, tool),
      );
      if (!name) continue;
      names[index] = name;
      given.set(name, tool);
    }
  }
  function isFree(name: string): boolean {
    const owner = known.get(name);
    return !owner || !isKept(name, owner, setting);
  }

  give((name, tool) => isSame(known.get(name), tool));
  give((name, [, own]) => name === own && isFree(name));
  give(isFree);
  for (const { path, owners } of files) remember(path, owners, given);
  return names;
}
