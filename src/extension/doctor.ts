// "Check Setup". It starts an engine of its own, since the window's may be unable to start.
import * as vscode from 'vscode';
import { runDoctor } from '../engine/doctor/doctor.ts';
import { type Finding, type Fix, placeOf, titleOf } from '../engine/doctor/finding.ts';
import { entryOf, summaryOf, versions } from '../engine/doctor/report.ts';
import { t, translate } from '../webview/text/language.ts';
import { startEngine } from './engine.ts';
import { folders } from './folders.ts';
// Else the bundler would split the window's start into more files, by what is shared with this one.
import './host.ts';
import { openPlace } from './open-place.ts';
import { plainText } from './plain-text.ts';
import { findRipgrep } from './ripgrep.ts';
import { Keys } from './setup/keys.ts';
import { showError } from './show-error.ts';
import { secretName } from './ssh/secret-names.ts';

interface Button {
  title: string;
  press(): Promise<unknown>;
}

/** The one without a finding opens the report. */
type Item = vscode.QuickPickItem & { finding?: Finding };

const ICONS = { failed: 'error', warning: 'warning', ok: 'pass' };
const WORST_FIRST = Object.keys(ICONS);

function command(title: string, name: string): Button {
  return { title, press: async () => vscode.commands.executeCommand(name) };
}

function buttonFor({ fix, file, line }: Finding): Button | undefined {
  const open = (): Promise<void> => openPlace({ file: file ?? 'Settings', line });
  const buttons: Partial<Record<Fix, Button>> = {
    setup: command(t('Set up a model'), 'belay.setUp'),
    key: command(t('Enter API key'), 'belay.setKey'),
    model: command(t('Pick a model'), 'belay.chooseModel'),
    trust: command(t('Review project settings'), 'belay.reviewProjectSettings'),
    retry: command(t('Try again'), 'belay.doctor'),
    connect: command(t('Pick hosts'), 'belay.pickHosts'),
    settings: { title: t('Open settings'), press: open },
    edit: { title: t('Go to the line'), press: open },
  };
  return fix && buttons[fix];
}

function itemOf(finding: Finding): Item {
  return {
    finding,
    label: `$(${ICONS[finding.status]}) ${plainText(titleOf(finding, t))}`,
    description: buttonFor(finding)?.title,
    detail: plainText(finding.text.replaceAll('\n', ' ')),
  };
}

/** A row has room for one line only. */
async function showWhole(finding: Finding, asText: Button): Promise<void> {
  const { showInformationMessage, showWarningMessage } = vscode.window;
  const show = finding.status === 'ok' ? showInformationMessage : showWarningMessage;
  const text = [`${titleOf(finding, t)}:`, finding.text, placeOf(finding)].filter(Boolean);
  // Without a button, VS Code would fold the notification to one line too.
  const pressed = await show(plainText(text.join(' ')), buttonFor(finding) ?? asText);
  await pressed?.press();
}

async function openReport(findings: Finding[]): Promise<void> {
  const entries = findings.map((finding) => entryOf(finding, buttonFor(finding)?.title, t));
  const content = [`${versions()}, VS Code ${vscode.version}`, '', ...entries, ''].join('\n');
  await vscode.window.showTextDocument(await vscode.workspace.openTextDocument({ content }));
}

export async function checkSetup(storage: vscode.SecretStorage): Promise<Finding[]> {
  const findings: Finding[] = [];
  const items: Item[] = [];
  const closed = new AbortController();
  const picker = vscode.window.createQuickPick<Item>();
  const asText: Button = {
    title: t('Open as text'),
    press() {
      picker.hide();
      return openReport(findings);
    },
  };
  const report: Item = { label: `$(output) ${asText.title}`, alwaysShow: true };
  picker.title = t('Check Setup');
  picker.placeholder = t('Checking…');
  picker.busy = true;
  picker.ignoreFocusOut = true;
  picker.keepScrollPosition = true;
  picker.onDidHide(() => {
    closed.abort();
    picker.dispose();
  });
  picker.onDidAccept(() => {
    const finding = picker.activeItems[0]?.finding;
    (finding ? showWhole(finding, asText) : asText.press()).catch(showError);
  });
  picker.show();

  function onFinding(finding: Finding): void {
    const rank = (item: Item): number => WORST_FIRST.indexOf(item.finding?.status ?? 'ok');
    findings.push(finding);
    items.push(itemOf(finding));
    picker.items = [...items.toSorted((one, other) => rank(one) - rank(other)), report];
  }

  await runDoctor({
    start: (own) => startEngine(storage, new Keys(storage), own.log, own),
    folders: folders(),
    ripgrep: async () => findRipgrep(vscode.env.appRoot),
    async remembered(request, belay) {
      const name = await secretName(request, belay);
      return name && storage.get(name);
    },
    translate,
    signal: closed.signal,
    onFinding,
  }).finally(() => (picker.busy = false));
  picker.placeholder = summaryOf(findings, t);
  return findings;
}
