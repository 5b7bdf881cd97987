// The commands that bring something from the editor, the explorer or a terminal to the panel.
import * as vscode from 'vscode';
import { sendInPanel } from '../actions/send.ts';
import type { Command } from '../commands.ts';
import { currentEditor } from '../files/documents.ts';
import type { Host } from '../host.ts';
import { inform } from '../notices.ts';
import { chipAt, fileChip, selectionChips } from './file-chips.ts';
import { lastFailedRun } from './terminal-log.ts';
import { attachRun, attachSelection } from './terminal.ts';

/** The editor's selections, or else its file. */
async function addToChat({ panels: { active: panel } }: Host): Promise<void> {
  const editor = currentEditor();
  if (!editor) {
    return inform(vscode.l10n.t('Open a file first, or type @ in the chat to find one.'));
  }
  const selections = selectionChips(editor);
  await panel.reveal();
  panel.composer.chips.add(selections.length > 0 ? selections : [fileChip(editor.document.uri)]);
}

/** A menu hands over the item that was clicked, and the explorer's also all that are selected. */
async function addFilesToChat(
  { panels: { active: panel } }: Host,
  clicked: unknown,
  all: unknown,
): Promise<void> {
  const uris = (Array.isArray(all) ? all : [clicked]).filter((uri) => uri instanceof vscode.Uri);
  await panel.reveal();
  panel.composer.chips.add(await Promise.all(uris.map(chipAt)));
}

async function addTerminalToChat({ belay, panels: { active: panel } }: Host): Promise<void> {
  const selection = vscode.window.activeTerminal && (await attachSelection(belay));
  if (!selection) return inform(vscode.l10n.t('Select some text in the terminal first.'));
  await panel.reveal();
  await panel.composer.chips.keep(selection, vscode.l10n.t('Terminal selection'));
}

async function explainFailedCommand(host: Host): Promise<void> {
  const terminal = vscode.window.activeTerminal;
  // A failure in another terminal would pass for the one that the user is looking at.
  if (terminal && !terminal.shellIntegration) {
    return inform(
      vscode.l10n.t(
        'This terminal has no shell integration, so Belay cannot see its commands. Select the output, and add that to the chat.',
      ),
    );
  }
  const run = lastFailedRun();
  if (!run) return inform(vscode.l10n.t('No command has failed since this window opened.'));
  const attached = [await attachRun(run, host.belay)];
  await sendInPanel(host, {
    text: vscode.l10n.t('Explain why this command failed, and how to fix it.'),
    attached,
  });
}

export const CONTEXT_COMMANDS: Record<string, Command> = {
  'belay.addToChat': addToChat,
  'belay.addFilesToChat': addFilesToChat,
  'belay.addTerminalToChat': addTerminalToChat,
  'belay.explainFailedCommand': explainFailedCommand,
};
