// The commands that need the engine. package.json has their titles, menus and keys.
import { errorText } from '../engine/conversation/messages.ts';
import { ACTION_COMMANDS } from './actions/actions.ts';
import { CATALOG_COMMANDS } from './catalog/commands.ts';
import { CONTEXT_COMMANDS } from './context/commands.ts';
import { exportConversation } from './history/export.ts';
import type { Host } from './host.ts';
import { addPreset, type PresetName } from './mcp/presets.ts';
import { MEMORY_COMMANDS } from './memories/commands.ts';
import { MODEL_COMMANDS } from './models/commands.ts';
import { showPermissions } from './safety/permissions.ts';
import { reviewProjectSettings } from './safety/project-trust.ts';
import { switchSafety } from './setup/safety.ts';

/** What follows the host depends on where it was called from, and may be nothing. */
export type Command = (host: Host, ...given: never[]) => unknown;

const approve: Command = ({ approvals }, target) => approvals.approve(target);

async function addServer({ belay, servers }: Host, preset: PresetName): Promise<void> {
  const name = await addPreset(preset, belay);
  if (name) await servers.follow(name);
}

const COMMANDS: Record<string, Command> = {
  ...ACTION_COMMANDS,
  ...CATALOG_COMMANDS,
  ...CONTEXT_COMMANDS,
  ...MODEL_COMMANDS,
  ...MEMORY_COMMANDS,

  'belay.open': ({ panels }) => panels.sidebar.reveal(),
  'belay.newConversation': ({ panels }) => panels.sidebar.reveal('new'),
  'belay.history': ({ panels }) => panels.sidebar.revealHistory(),
  'belay.stop': ({ status }) => status.stop(),
  'belay.showRunning': ({ status }) => status.show(),
  'belay.openInTab': ({ panels }) => panels.moveToTab(),
  'belay.exportConversation': ({ belay, panels }) =>
    exportConversation(belay.conversations, panels.active.conversation.id),
  'belay.switchMode': ({ panels }) => panels.active.composer.switchMode(),

  'belay.undoTurn': ({ panels }) => panels.active.conversation.past.undoLastTurn(),
  'belay.showVersions': ({ panels }) => panels.active.conversation.past.pickVersion(),

  'belay.showBackground': ({ terminals }, which) => terminals.show(which),
  'belay.stopBackground': ({ terminals }, which) => terminals.stop(which),

  'belay.pickHosts': ({ panels }) => panels.active.composer.aim('pick'),
  'belay.addHost': ({ panels }) => panels.active.composer.aim('add'),
  'belay.forgetPasswords': async (host) => (await import('./ssh/sign-in.ts')).forgetPasswords(host),

  'belay.addKnowledge': (host) => addServer(host, 'knowledge'),
  'belay.addToolbox': (host) => addServer(host, 'toolbox'),
  'belay.addBraveSearch': (host) => addServer(host, 'braveSearch'),
  'belay.addAwsDocs': (host) => addServer(host, 'awsDocs'),

  'belay.approve': approve,
  'belay.accept': approve,
  'belay.applyForTurn': ({ approvals }, target) => approvals.approve(target, 'turn'),
  'belay.applyForConversation': ({ approvals }, target) =>
    approvals.approve(target, 'conversation'),
  'belay.editCommand': ({ approvals }, target) => approvals.editCommand(target),
  'belay.alwaysAllow': ({ approvals }, target) => approvals.alwaysAllow(target),
  'belay.readAsRoot': ({ approvals }, target) => approvals.readAsRoot(target),
  'belay.reject': ({ approvals }, target) => approvals.reject(target),
  'belay.rejectWithNote': ({ approvals }, target) => approvals.rejectWithNote(target),
  'belay.showWaiting': ({ approvals }, target) => approvals.show(target),

  'belay.switchSafety': ({ belay }) => switchSafety(belay),
  'belay.showPermissions': ({ belay }) => showPermissions(belay),
  'belay.reviewProjectSettings': ({ belay, applyConfig }) =>
    reviewProjectSettings(belay).finally(applyConfig),
  'belay.showAudit': ({ audit }) => audit.show(),
  'belay.filterAudit': ({ audit }, page) => audit.filter(page),
  'belay.exportAudit': ({ audit }, page) => audit.export(page),
};

export async function runCommand(name: string, host: Host, given: unknown[]): Promise<unknown> {
  try {
    return await COMMANDS[name]?.(host, ...(given as never[]));
  } catch (error) {
    host.belay.log.warn(`${name}: ${errorText(error)}`);
    throw error;
  }
}
