import './composer.css';
import type { VNode } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import { Chips } from './chips.tsx';
import { Completions, LIST_ID, useCompleter } from './completions.tsx';
import { ComposerBar, stop } from './composer-bar.tsx';
import { IconButton } from './controls.tsx';
import { onPaste, useDrops } from './draft/transfers.ts';
import { useSpareFocus } from './focus.ts';
import { post } from './host.ts';
import { pressed } from './keys.ts';
import type { State } from './state.ts';
import { openOffers, recallPrompt, sendDraft, setDraft } from './state/composer.ts';
import { TargetPicker } from './targets.tsx';
import { t } from './text/language.ts';

export function Composer({ state, hidden }: { state: State; hidden: boolean }): VNode {
  const { draft, focusRequests } = state;
  const input = useRef<HTMLTextAreaElement>(null);
  const completer = useCompleter(input, state);
  const dropping = useDrops();

  useLayoutEffect(() => {
    if (focusRequests > 0) input.current?.focus();
  }, [focusRequests]);

  // When VS Code hands the view the focus, typing should work at once.
  useSpareFocus(input, hidden);

  function onKeyDown(event: KeyboardEvent): void {
    if (completer.onKeyDown(event)) return;
    const action = actionOf(event, input.current as HTMLTextAreaElement, state);
    if (!action) return;
    event.preventDefault();
    action();
  }

  return (
    <div class={dropping ? 'composer dropping' : 'composer'} hidden={hidden}>
      {completer.activeId && <Completions completer={completer} />}
      <div class="composer-head">
        <TargetPicker targets={state.targets} />
        <IconButton
          icon="attach"
          label={t('Attach files')}
          onClick={() => post({ type: 'pickFiles' })}
        />
      </div>
      <Chips state={state} />
      <textarea
        ref={input}
        aria-label={t('Message')}
        placeholder={placeholderOf(state)}
        value={draft}
        aria-autocomplete="list"
        aria-controls={completer.activeId && LIST_ID}
        aria-activedescendant={completer.activeId}
        onInput={(event) => {
          completer.track();
          setDraft(event.currentTarget.value);
        }}
        onKeyUp={completer.track}
        onClick={completer.track}
        onFocus={() => post({ type: 'checkSettings' })}
        onBlur={completer.track}
        onKeyDown={onKeyDown}
        onPaste={onPaste}
      />
      {state.agent && (
        <p class="aside composer-note">
          {t('What {0} does by itself is outside Belay’s checks.', state.agent)}
        </p>
      )}
      <ComposerBar state={state} />
    </div>
  );
}

function placeholderOf({ transcript, mode }: State): string {
  if (transcript.activity !== 'idle') return t('Add to the task');
  return mode === 'plan' ? t('Describe what to plan') : t('Ask, @ to add, / for commands');
}

/** Undefined for a key that is left to the field. */
function actionOf(
  event: KeyboardEvent,
  { selectionStart, selectionEnd }: HTMLTextAreaElement,
  state: State,
): (() => void) | undefined {
  const { draft, recall, transcript } = state;
  if (event.shiftKey) return undefined;
  if (pressed(event, 'Enter') && event.altKey) {
    const [chip] = openOffers(state);
    return () => chip && post({ type: 'addChip', chip });
  }
  if (pressed(event, 'Enter')) return sendDraft;
  if (pressed(event, 'Escape') && recall?.isUntouched(draft)) return () => recallPrompt(-Infinity);
  if (pressed(event, 'Escape') && transcript.activity !== 'idle') return stop;

  // Within the text, the arrows move the caret. A recalled prompt comes with the caret at its end.
  if (event.altKey || event.ctrlKey || event.metaKey) return undefined;
  const isAtEnd = selectionStart === draft.length;
  const goesUp = selectionEnd === 0 || (isAtEnd && recall?.isUntouched(draft));
  if (pressed(event, 'ArrowUp') && goesUp) return () => recallPrompt(1);
  if (pressed(event, 'ArrowDown') && isAtEnd && recall) return () => recallPrompt(-1);
  return undefined;
}
