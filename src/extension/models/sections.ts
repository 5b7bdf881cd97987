// A quick pick whose sections arrive each in its own time.
import * as vscode from 'vscode';
import { plainText } from '../plain-text.ts';
import { heading, showUntil } from '../quick-input.ts';

export interface Row<Value> extends vscode.QuickPickItem {
  value: Value;
  /** It is marked, and the cursor starts on it. */
  current?: boolean;
}

export interface Section<Value> {
  title?: string;
  rows: Row<Value>[] | ((signal: AbortSignal) => Promise<Row<Value>[]>);
}

interface Options<Value> {
  title: string;
  placeholder?: string;
  sections: Section<Value>[];
  /** What a name stands for that no row has. Without it, none is taken. */
  typed?(name: string): Value;
  /** Closes it. */
  signal?: AbortSignal;
}

function marked<Value>(row: Row<Value>): Row<Value> {
  if (!row.current) return row;
  const description = [row.description, vscode.l10n.t('current')].filter(Boolean).join(' · ');
  return { ...row, description };
}

function typedRow(name: string): vscode.QuickPickItem {
  return {
    // The name is kept out of the label, so that the row sorts behind those that match.
    label: vscode.l10n.t('Use as typed'),
    description: plainText(name),
    alwaysShow: true,
  };
}

function rowLike<Value>(rows: Row<Value>[], name: string): Row<Value> | undefined {
  return (
    rows.find(({ label }) => label === name) ??
    rows.find(({ label }) => label.toLowerCase().includes(name.toLowerCase()))
  );
}

/** A section that fails to load stays empty. */
export function pickFromSections<Value>(options: Options<Value>): Promise<Value | undefined> {
  const { title, placeholder, sections, typed, signal } = options;
  const picker = Object.assign(vscode.window.createQuickPick(), { title, placeholder });
  const closed = new AbortController();
  const loaded = sections.map(({ rows }) => (Array.isArray(rows) ? rows.map(marked) : []));
  const rowAmong = (items: readonly vscode.QuickPickItem[]): Row<Value> | undefined =>
    loaded.flat().find((row) => items.includes(row));

  const startRow = (): Row<Value> | undefined =>
    loaded.flat().find(({ current }) => current) ?? loaded.flat()[0];

  function show(): void {
    const name = picker.value.trim();
    const isNew = typed && name && !loaded.flat().some(({ label }) => label === name);
    const listed = loaded.flatMap((rows, index) =>
      rows.length > 0 ? [heading(sections[index]?.title), ...rows] : [],
    );
    picker.items = isNew ? [...listed, typedRow(name)] : listed;
  }

  /** The cursor stays where the user has moved it. */
  function showArrived(before: Row<Value> | undefined): void {
    show();
    const active = before ?? startRow();
    if (active && !picker.value) picker.activeItems = [active];
  }

  async function load({ rows }: Section<Value>, index: number): Promise<void> {
    const arrived = Array.isArray(rows) ? [] : await rows(closed.signal);
    if (arrived.length === 0 || closed.signal.aborted) return;
    const active = rowAmong(picker.activeItems);
    const hasMoved = active !== startRow();
    loaded[index] = arrived.map(marked);
    showArrived(hasMoved ? active : undefined);
  }

  showArrived(undefined);
  picker.busy = true;
  void Promise.allSettled(sections.map(load)).then(() => {
    if (!closed.signal.aborted) picker.busy = false;
  });
  return showUntil<Value>(picker, signal, (finish) => {
    if (typed) picker.onDidChangeValue(show);
    picker.onDidAccept(() => {
      const { selectedItems } = picker;
      const name = picker.value.trim();
      // Enter can come before the rows have caught up with the typing, and then none is selected.
      const isEarly = name && selectedItems.length === 0;
      const row = isEarly ? rowLike(loaded.flat(), name) : rowAmong(selectedItems);
      if (row) finish(row.value);
      else if (typed && name) finish(typed(name));
    });
  }).finally(() => closed.abort());
}
