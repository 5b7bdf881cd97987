// The commands that make a tool or a skill, or add an API.
import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { basename, join, parse } from 'node:path';
import * as vscode from 'vscode';
import type { Belay } from '../../belay.ts';
import { setInFile } from '../../engine/config/edit.ts';
import { readJsoncFile } from '../../engine/config/jsonc-file.ts';
import { resolvePath } from '../../engine/config/layers.ts';
import { trustEntryOf } from '../../engine/config/scripts.ts';
import { mistakeInName, scaffoldTool } from '../../engine/sources/scripts/scaffold.ts';
import { folders } from '../folders.ts';
import { openPlace } from '../open-place.ts';
import { plainText } from '../plain-text.ts';
import type { Place } from './row.ts';

/** Gives nothing if the user backs out. */
type Maker = (belay: Belay) => Promise<Place | undefined>;

async function ask(
  options: vscode.InputBoxOptions,
  mistakeIn: (text: string) => string | undefined = () => undefined,
): Promise<string | undefined> {
  const validateInput = (text: string): string | undefined => mistakeIn(text.trim());
  const typed = await vscode.window.showInputBox({
    ...options,
    validateInput,
    ignoreFocusOut: true,
  });
  return typed?.trim();
}

/** The user's own folder, or the project's `.belay`. */
async function chooseOwner(title: string, { home }: Belay): Promise<string | undefined> {
  const [folder] = folders();
  if (!folder || !vscode.workspace.isTrusted) return home;
  const items = [
    { label: vscode.l10n.t('For This Project'), path: join(folder, '.belay') },
    { label: vscode.l10n.t('For Me, in Every Project'), path: home },
  ].map((item) => ({ ...item, description: plainText(item.path) }));
  return (await vscode.window.showQuickPick(items, { title, ignoreFocusOut: true }))?.path;
}

const tool: Maker = async (belay) => {
  const title = vscode.l10n.t('New Tool');
  const rule = vscode.l10n.t(
    'Give up to 64 letters, digits, _ or -, starting with a letter, and no name that Belay uses itself.',
  );
  const prompt = vscode.l10n.t('The name that the model calls it by.');
  const name = await ask(
    { title, prompt, placeHolder: 'open_tickets' },
    (text) => mistakeInName(text) && rule,
  );
  const owner = name && (await chooseOwner(title, belay));
  if (!name || !owner) return undefined;
  const path = scaffoldTool(name, join(owner, 'tools'));
  if (owner !== belay.home) belay.trust().add(trustEntryOf({ name: basename(path), path }));
  return { file: path };
};

function skillText(name: string): string {
  return `---
name: ${JSON.stringify(name)}
description: ${JSON.stringify(vscode.l10n.t('Say what it does, and when to use it.'))}
---

${vscode.l10n.t('Write the steps here.')}
`;
}

const skill: Maker = async (belay) => {
  const title = vscode.l10n.t('New Skill');
  const prompt = vscode.l10n.t('Its name. Type /name to use it.');
  const name = await ask({ title, prompt, placeHolder: 'release-notes' }, (text) =>
    /^[\p{L}\p{N}][\p{L}\p{N}_-]{0,63}$/u.test(text)
      ? undefined
      : vscode.l10n.t('Give up to 64 letters, digits, _ or -.'),
  );
  const owner = name && (await chooseOwner(title, belay));
  if (!name || !owner) return undefined;
  const folder = join(owner, 'skills', name);
  const file = join(folder, 'SKILL.md');
  mkdirSync(folder, { recursive: true });
  // One of that name is opened as it is.
  if (!existsSync(file)) writeFileSync(file, skillText(name), { flag: 'wx' });
  return { file };
};

const api: Maker = async (belay) => {
  const title = vscode.l10n.t('Add an API');
  const given = await ask({
    title,
    prompt: vscode.l10n.t('The path or URL of its OpenAPI or Swagger description.'),
  });
  if (!given) return undefined;
  const isUrl = /^https?:\/\//i.test(given);
  const spec = isUrl ? given : resolvePath(given, folders()[0] ?? belay.home);
  const value = isUrl ? URL.parse(spec)?.hostname : parse(spec).name;
  const { apis, disabledApis } = belay.config();
  const taken = [...apis, ...disabledApis].map(({ name }) => name);
  const name = await ask({ title, prompt: vscode.l10n.t('A name for it.'), value }, (text) =>
    taken.includes(text) ? vscode.l10n.t('Another API has this name.') : undefined,
  );
  if (!name) return undefined;
  const file = join(belay.home, 'config.json');
  // The index -1 appends.
  setInFile(file, ['openapi', -1], { name, spec });
  const config = readJsoncFile(file)!;
  const { openapi } = config.value as { openapi: unknown[] };
  return { file, line: config.lineOf(['openapi', openapi.length - 1]) };
};

const MAKERS = { tool, skill, api };
export type Creatable = keyof typeof MAKERS;

/** Opens what it has made. */
export async function create(what: Creatable, belay: Belay): Promise<void> {
  const place = await MAKERS[what](belay);
  if (!place) return;
  await openPlace(place);
  await vscode.commands.executeCommand('workbench.action.keepEditor');
}
