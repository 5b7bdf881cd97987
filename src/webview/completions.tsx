import './completions.css';
import type { RefObject, VNode } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import { visible } from '../engine/conversation/visible.ts';
import { Icon } from './controls.tsx';
import { commandIn } from './draft/commands.ts';
import { withCompletion, wordAt } from './draft/words.ts';
import { post } from './host.ts';
import { pressed } from './keys.ts';
import { keyOf } from './protocol/chips.ts';
import type { Completion } from './protocol/composer.ts';
import type { State } from './state.ts';
import { askForCompletions, runCommand, sendDraft, setDraft } from './state/composer.ts';
import { t } from './text/language.ts';

export const LIST_ID = 'completions';

interface Completer {
  items: Completion[];
  active: number;
  /** The id of the active item, while the list shows. */
  activeId: string | undefined;
  /** Call when the text, the caret or the focus has moved. */
  track(): void;
  /** True if the list has taken the key. */
  onKeyDown(event: KeyboardEvent): boolean;
  accept(item: Completion): void;
}

/** The same in every answer, so that the choice stays put when slow sources join the list. */
function idOf(item: Completion | undefined): string | undefined {
  return item?.chip ? keyOf(item.chip) : item?.text;
}

export function useCompleter(
  input: RefObject<HTMLTextAreaElement | null>,
  { draft, recall, completions }: State,
): Completer {
  const [caret, setCaret] = useState<number>();
  const [dismissed, dismiss] = useState<string>();
  const [chosen, choose] = useState<string>();
  /** A key that was pressed before the list for the word had come. */
  const early = useRef<{ key: string; word: string } | undefined>(undefined);

  const word = caret === undefined || recall?.isUntouched(draft) ? undefined : wordAt(draft, caret);
  const isOpen = word !== undefined && word.text !== dismissed;
  const isAnswered = word !== undefined && completions?.word === word.text;
  const hasSameTrigger = isOpen && completions?.word[0] === word.text[0];
  const items = hasSameTrigger ? (completions?.items ?? []) : [];
  const active = Math.max(items.map(idOf).indexOf(chosen), 0);

  useLayoutEffect(() => {
    dismiss(undefined);
    choose(undefined);
    askForCompletions(word?.text);
  }, [word?.text]);

  useLayoutEffect(() => {
    const waiting = early.current;
    if (!waiting) return;
    const isSameWord = waiting.word === word?.text;
    if (isSameWord && !isAnswered) return;
    early.current = undefined;
    if (isSameWord) confirm(waiting.key);
  }, [word?.text, isAnswered]);

  function track(): void {
    const field = input.current;
    setCaret(field && field === document.activeElement ? field.selectionEnd : undefined);
  }

  function accept({ text, chip }: Completion): void {
    if (!word) return;
    const command = commandIn(text)?.command;
    const next = withCompletion(draft, word, command ? '' : text);
    setDraft(next.draft);
    input.current?.setSelectionRange(next.caret, next.caret);
    track();
    if (chip) post({ type: 'addChip', chip: { ...chip, mention: text } });
    if (command) runCommand(command.message);
  }

  function confirm(key: string): void {
    const item = items[active];
    const isTypedOut = item?.text === draft.trim() && !item.chip && !item.hint;
    if (key === 'Enter' && (!item || isTypedOut)) sendDraft();
    else if (item) accept(item);
  }

  function onKeyDown(event: KeyboardEvent): boolean {
    if (!isOpen || event.shiftKey || event.altKey) return false;
    const confirms = pressed(event, 'Enter') || pressed(event, 'Tab');
    if (confirms && !isAnswered) early.current = { key: event.key, word: word.text };
    else if (items.length === 0) return false;
    else if (confirms) confirm(event.key);
    else if (pressed(event, 'ArrowDown')) choose(idOf(items[(active + 1) % items.length]));
    else if (pressed(event, 'ArrowUp')) choose(idOf(items.at(active - 1)));
    else if (pressed(event, 'Escape')) dismiss(word.text);
    else return false;
    event.preventDefault();
    return true;
  }

  const activeId = items.length > 0 ? `${LIST_ID}-${active}` : undefined;
  return { items, active, activeId, track, onKeyDown, accept };
}

export function Completions({ completer }: { completer: Completer }): VNode {
  const { items, active, accept } = completer;
  const list = useRef<HTMLUListElement>(null);
  useLayoutEffect(() => {
    list.current?.children[active]?.scrollIntoView({ block: 'nearest' });
  }, [active, items]);
  return (
    <ul
      ref={list}
      id={LIST_ID}
      class="completions"
      role="listbox"
      aria-label={t('Completions')}
      tabIndex={0}
      // The focus stays in the composer.
      onMouseDown={(event) => event.preventDefault()}
    >
      {items.map((item, index) => (
        <li
          id={`${LIST_ID}-${index}`}
          role="option"
          aria-selected={index === active}
          title={visible(item.chip?.label ?? item.aside ?? '')}
          onClick={() => accept(item)}
        >
          <Icon name={item.icon} />
          <span class="ellipsis">
            {visible(item.title)} <span class="completion-hint">{visible(item.hint ?? '')}</span>
          </span>
          <span class="completion-aside ellipsis">{visible(item.aside ?? '')}</span>
        </li>
      ))}
    </ul>
  );
}
