import { hostname } from 'node:os';
import * as vscode from 'vscode';
import type { Target } from '../../engine/conversation/hosts.ts';
import type { HostChoices, Hosts } from '../../engine/sources/ssh/hosts.ts';
import { sayError } from '../../webview/text/language.ts';
import { plainText } from '../plain-text.ts';
import { showUntil } from '../quick-input.ts';

const ADD_HOST = { iconPath: new vscode.ThemeIcon('add'), tooltip: vscode.l10n.t('Add Host') };

interface Item extends vscode.QuickPickItem {
  name: string;
}

export interface Picked {
  targets: Target[];
  /** The user wants a host that is not in the SSH config yet. */
  add: boolean;
}

function itemOf({ name, hosts }: Target): Item {
  const isGroup = hosts.join() !== name;
  return {
    name,
    label: plainText(name),
    iconPath: new vscode.ThemeIcon(isGroup ? 'server-environment' : 'server'),
    description: isGroup ? plainText(hosts.join(', ')) : undefined,
  };
}

/** What was typed earlier comes first, then the groups. A group hides a host of its name. */
function itemsOf({ hosts, groups }: HostChoices, current: Target[]): Item[] {
  const single = [...new Set(hosts)].map((name) => ({ name, hosts: [name] }));
  const groupNames = new Set(groups.map(({ name }) => name));
  const listed = [...groups, ...single.filter(({ name }) => !groupNames.has(name))];
  const listedNames = new Set(listed.map(({ name }) => name));
  return [...current.filter(({ name }) => !listedNames.has(name)), ...listed].map(itemOf);
}

function additionOf({ hosts }: Target): string {
  return hosts.length === 1
    ? vscode.l10n.t('Enter adds {0}', hosts.join())
    : vscode.l10n.t('Enter adds {0} hosts', hosts.length);
}

function titleWith(remark: string): string {
  return vscode.l10n.t('Pick Hosts: {0}', plainText(remark));
}

export async function pickHosts(hosts: Hosts, current: Target[]): Promise<Picked | undefined> {
  const choices = await hosts.choices();
  const items = itemsOf(choices, current);
  const title = vscode.l10n.t('Pick Hosts from {0} on {1}', plainText(choices.file), hostname());
  const picker = vscode.window.createQuickPick<Item>();
  picker.title = title;
  picker.placeholder = vscode.l10n.t('Tick hosts, or type web-* or user@host:port and press Enter');
  picker.buttons = [ADD_HOST];
  picker.canSelectMany = items.length > 0;
  picker.items = items;
  picker.selectedItems = items.filter((item) => current.some(({ name }) => name === item.name));
  if (items.length === 0) {
    picker.placeholder = vscode.l10n.t(
      'It has no hosts yet. Add one, or type user@host:port and press Enter',
    );
    picker.items = [{ name: '', label: vscode.l10n.t('Add Host…'), iconPath: ADD_HOST.iconPath }];
  }
  const ticked = (): string[] => picker.selectedItems.flatMap(({ name }) => name || []);
  let tickedBeforeTyping = ticked().join();

  /** Nothing if the text has only served to find a listed host. */
  function typed(): string[] {
    const text = picker.value.trim();
    const isName = items.some(({ name }) => name === text);
    const isFilter = !isName && items.some(({ name }) => name.includes(text));
    return !text || isFilter || ticked().join() !== tickedBeforeTyping ? [] : [text];
  }

  async function preview(): Promise<void> {
    const { value } = picker;
    const found = await hosts
      .pick(typed())
      .then(([target]) => target && additionOf(target), sayError);
    if (picker.value !== value) return;
    picker.title = found ? titleWith(found) : title;
  }

  return showUntil<Picked>(picker, undefined, (finish) => {
    const accept = (names: string[], add: boolean): Promise<unknown> =>
      hosts.pick(names).then(
        (targets) => finish({ targets, add }),
        (error) => (picker.title = titleWith(sayError(error))),
      );
    picker.onDidChangeValue(() => {
      tickedBeforeTyping = ticked().join();
      void preview();
    });
    picker.onDidChangeSelection(preview);
    picker.onDidTriggerButton(() => accept(ticked(), true));
    picker.onDidAccept(() => {
      const add = picker.selectedItems.some(({ name }) => !name);
      void accept(add ? [] : [...ticked(), ...typed()], add);
    });
  });
}
