// Switches what runs unasked.
import { join } from 'node:path';
import * as vscode from 'vscode';
import type { Belay } from '../../belay.ts';
import { setInFile } from '../../engine/config/edit.ts';
import { readJsoncFile } from '../../engine/config/jsonc-file.ts';
import { personalFileOf } from '../../engine/config/load.ts';
import { SAFETY_MODES } from '../../engine/config/schema.ts';
import type { SafetyMode } from '../../engine/conversation/events.ts';
import { isObject } from '../../engine/is-object.ts';
import { folders } from '../folders.ts';
import { flash } from '../notices.ts';
import { showUntil } from '../quick-input.ts';
import { workspaceSettings } from './settings.ts';

const MEANINGS: Record<SafetyMode, string> = {
  strict: vscode.l10n.t("Reads the workspace's files. Asks before anything else."),
  balanced: vscode.l10n.t('Runs what only reads. You review edits, and approve the rest.'),
  permissive: vscode.l10n.t('Edits files and runs commands unasked. Asks only from high risk up.'),
};

function setsSafety(path: string): boolean {
  const config = readJsoncFile(path)?.value;
  return isObject(config) && 'safety' in config;
}

/**
 * The user's own file for this workspace, if the workspace has a mode of its own. That file beats
 * the project's, needs no trust, and stays out of the repository.
 */
function fileForWorkspace(home: string): string | undefined {
  const [first] = folders();
  const personal = personalFileOf({ home, folders: folders() });
  const files = first ? [personal, join(first, '.belay', 'config.json')] : [personal];
  return 'safety' in workspaceSettings() || files.some(setsSafety) ? personal : undefined;
}

async function saveForUser(mode: SafetyMode, home: string): Promise<void> {
  // Written out, the default would hide a stricter mode in another project's config file.
  const goesWithoutSaying = mode === 'balanced' && !setsSafety(join(home, 'config.json'));
  await vscode.workspace
    .getConfiguration('belay')
    .update('safety', goesWithoutSaying ? undefined : mode, vscode.ConfigurationTarget.Global);
}

export async function switchSafety(belay: Belay): Promise<void> {
  const current = belay.config().safety;
  const file = fileForWorkspace(belay.home);
  const items = SAFETY_MODES.map((mode) => ({
    label: mode,
    description: mode === current ? vscode.l10n.t('current') : undefined,
    detail: MEANINGS[mode],
  }));
  const picker = vscode.window.createQuickPick<(typeof items)[number]>();
  picker.title = vscode.l10n.t('Switch Safety');
  picker.placeholder = file
    ? vscode.l10n.t('What may run unasked in this workspace, from your next message on?')
    : vscode.l10n.t('What may run unasked in all workspaces, from your next message on?');
  picker.items = items;
  picker.activeItems = items.filter(({ label }) => label === current);
  const mode = await showUntil<SafetyMode | undefined>(picker, undefined, (finish) =>
    picker.onDidAccept(() => finish(picker.selectedItems[0]?.label)),
  );
  if (!mode || mode === current) return;

  if (file) setInFile(file, ['safety'], mode);
  else await saveForUser(mode, belay.home);
  flash(`$(shield) ${vscode.l10n.t('Safety: {0}', belay.config().safety)}`);
}
