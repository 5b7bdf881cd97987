// The setting `memory.enabled`.
import { join } from 'node:path';
import * as vscode from 'vscode';
import type { Belay } from '../../belay.ts';
import { setInFile } from '../../engine/config/edit.ts';
import { personalFileOf } from '../../engine/config/load.ts';
import { folders } from '../folders.ts';
import { readableConfig } from '../readable-config.ts';

const KEY = ['memory', 'enabled'];

/** A mistake in the config must not keep the user from their memories. */
export function isMemoryOn(belay: Belay): boolean {
  return readableConfig(belay)?.memory.enabled ?? true;
}

/** It goes into the user's file and not VS Code's settings, so that the command line follows. */
export async function turnMemory({ home, config }: Belay, isOn: boolean): Promise<void> {
  setInFile(join(home, 'config.json'), KEY, isOn);
  const settings = vscode.workspace.getConfiguration('belay.memory');
  if (settings.inspect('enabled')?.globalValue !== undefined) {
    await settings.update('enabled', undefined, vscode.ConfigurationTarget.Global);
  }
  // The workspace says otherwise, and only this file beats it.
  if (config().memory.enabled !== isOn) {
    setInFile(personalFileOf({ home, folders: folders() }), KEY, isOn);
  }
}
