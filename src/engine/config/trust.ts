// A cloned repository may tighten what Belay does. To loosen it, it needs the user's trust.
import { hash } from 'node:crypto';
import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { visible } from '../conversation/visible.ts';
import { defaultName, hasOwnService } from '../models/chosen.ts';
import type { Layer } from './layers.ts';
import { type Config, CONNECTION_KEYS, SAFETY_MODES } from './schema.ts';

const MAX_VERSIONS = 500;

/** A project's setting that needs trust. */
export interface TrustEntry {
  source: string;
  key: string;
  value: unknown;
}

/** Another model may be at another service, or have no price for the budget to count. */
function isDoubtfulModel({ model, models }: Layer, own: Config): boolean {
  const usual = defaultName(own);
  if (!model || model === usual) return false;
  return (
    Object.hasOwn({ ...own.models, ...models }, model) ||
    (usual !== undefined && hasOwnService(own, usual)) ||
    // There, a model's name holds its vendor's.
    own.provider === 'vscode' ||
    own.budget.cost !== undefined
  );
}

/** The keys by which a project would get round the user's choice of services, or their budget. */
function modelKeysIn(layer: Layer, own: Config): (keyof Layer)[] {
  const { budget } = layer;
  const keys: (keyof Layer)[] = [...CONNECTION_KEYS, 'price'];
  if (isDoubtfulModel(layer, own)) keys.push('model');
  const raises = (key: 'tokens' | 'cost'): boolean =>
    (budget?.[key] ?? 0) > (own.budget[key] ?? Infinity);
  if (raises('tokens') || raises('cost')) keys.push('budget');
  return keys;
}

/**
 * Parts what would loosen `below`, or send a key or a conversation elsewhere, from the rest.
 * `own` is all that the user has set, below this layer or above it.
 */
export function splitLayer(
  source: string,
  layer: Layer,
  below: Config,
  own: Config,
): { harmless: Layer; entries: TrustEntry[] } {
  const harmless = { ...layer };
  const entries: TrustEntry[] = [];
  const doubtful: (keyof Layer)[] = [...modelKeysIn(layer, own), 'systemPromptFile', 'agents'];
  for (const key of doubtful.filter((each) => each in layer)) {
    entries.push({ source, key, value: layer[key] });
    delete harmless[key];
  }
  const { safety, permissions, ssh, skills } = layer;
  if (safety && SAFETY_MODES.indexOf(safety) > SAFETY_MODES.indexOf(below.safety)) {
    entries.push({ source, key: 'safety', value: safety });
    delete harmless.safety;
  }
  if (permissions?.allow?.length) {
    entries.push({ source, key: 'permissions.allow', value: permissions.allow });
    harmless.permissions = { ...permissions, allow: [] };
  }
  for (const key of ['write', 'json'] as const) {
    if (!layer[key]?.allow?.length || !below[key].allow?.length) continue;
    entries.push({ source, key: `${key}.allow`, value: layer[key].allow });
    delete harmless[key];
  }
  // Like the prompt file, these could name any place on the machine.
  if (skills?.paths?.length) {
    entries.push({ source, key: 'skills.paths', value: skills.paths });
    harmless.skills = { ...skills, paths: [] };
  }
  // A host slipped into a group would be sent that group's commands and its sudo password.
  if (ssh?.groups && Object.keys(ssh.groups).length > 0) {
    entries.push({ source, key: 'ssh.groups', value: ssh.groups });
    harmless.ssh = { ...ssh, groups: {} };
  }
  return { harmless, entries };
}

/** The entries that the user last agreed to for one workspace. */
export class TrustFile {
  readonly path: string;
  readonly #versionsPath: string;

  constructor(home: string, workspace: string) {
    this.path = join(home, 'trusted', hash('sha256', workspace).slice(0, 32));
    this.#versionsPath = `${this.path}.scripts`;
  }

  exists(): boolean {
    return existsSync(this.path);
  }

  /** Those that the user has not agreed to. */
  lacking(entries: TrustEntry[]): TrustEntry[] {
    if (entries.length === 0) return entries;
    const trusted = new Set(readLines(this.path));
    return entries.filter((entry) => !trusted.has(JSON.stringify(entry)));
  }

  /** Whether the user has once agreed to this project's choice of a model service. */
  hasService(): boolean {
    const keys: string[] = [...CONNECTION_KEYS, 'model'];
    return readLines(this.path)
      .flatMap(entryIn)
      .some(({ key }) => keys.includes(key));
  }

  /** Give it the very entries that the user was shown, in case the project has changed since. */
  grant(entries: TrustEntry[]): void {
    writeLines(
      this.path,
      entries.map((entry) => JSON.stringify(entry)),
    );
  }

  /** For what the user has just made themselves. All else stays as it is, trusted or not. */
  add(entry: TrustEntry): void {
    writeLines(this.path, ['', JSON.stringify(entry)], 'a');
  }

  remove(hasLapsed: (entry: TrustEntry) => boolean): void {
    const all = readLines(this.path);
    const left = all.filter((line) => entryIn(line).every((entry) => !hasLapsed(entry)));
    if (left.length < all.length) writeLines(this.path, left);
  }

  /** The digests that scripts have had while they were trusted. */
  versions(): string[] {
    return readLines(this.#versionsPath);
  }

  addVersion(version: string): void {
    writeLines(this.#versionsPath, [...this.versions(), version].slice(-MAX_VERSIONS));
  }

  revoke(): void {
    for (const path of [this.#versionsPath, this.path]) rmSync(path, { force: true });
  }
}

function readLines(path: string): string[] {
  return existsSync(path) ? readFileSync(path, 'utf8').split('\n').filter(Boolean) : [];
}

function writeLines(path: string, lines: string[], flag = 'w'): void {
  mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
  writeFileSync(path, lines.join('\n'), { flag, mode: 0o600 });
}

/** A line that a crash has cut short holds none. */
function entryIn(line: string): TrustEntry[] {
  try {
    return [JSON.parse(line) as TrustEntry];
  } catch {
    return [];
  }
}

/** All that the user must see before they trust it. */
export function describeEntries(entries: TrustEntry[]): string {
  const sources = Map.groupBy(entries, ({ source }) => source);
  const lines = [...sources].flatMap(([source, own]) => [
    `${source}:`,
    ...own.map(({ key, value }) => `  ${key} = ${JSON.stringify(value)}`),
  ]);
  return visible(lines.join('\n'));
}
