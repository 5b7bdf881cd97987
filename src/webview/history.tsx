import './history.css';
import type { RefObject, VNode } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import { Virtualizer } from 'virtua';
import { Icon, IconButton } from './controls.tsx';
import { useSpareFocus } from './focus.ts';
import { EntryView } from './history-entry.tsx';
import { pressed } from './keys.ts';
import type { Entry, HistoryList } from './protocol/history.ts';
import type { State } from './state.ts';
import { focusComposer } from './state/composer.ts';
import { searchHistory } from './state/history.ts';
import { t } from './text/language.ts';

/** The engine refuses a longer one. */
const MAX_QUERY = 1000;

export function History({ list, state }: { list: HistoryList; state: State }): VNode {
  const { entries } = list;
  const { search, openTurns, conversation } = state;
  const field = useRef<HTMLInputElement>(null);
  const scroller = useRef<HTMLDivElement>(null);

  useLayoutEffect(() => void scroller.current?.scrollTo(0, 0), [list.query, search.all]);

  // The entry that had the focus may have been deleted, or have left the search.
  useSpareFocus(field, list);

  function onKeyDown(event: KeyboardEvent): void {
    if (pressed(event, 'Escape')) return focusComposer();
    if (pressed(event, 'ArrowDown')) moveFocus(event, 1);
    if (pressed(event, 'ArrowUp')) moveFocus(event, -1);
  }

  function moveFocus(event: KeyboardEvent, step: number): void {
    const target = event.target as HTMLElement;
    const stops = [
      field.current,
      ...scroller.current!.querySelectorAll<HTMLElement>('.entry-open'),
    ];
    const at = stops.findIndex((stop) => stop?.parentElement?.contains(target));
    if (at < 0 || target.matches('.entry input')) return;
    event.preventDefault();
    stops[at + step]?.focus();
  }

  return (
    <nav class="history" aria-label={t('History')} onKeyDown={onKeyDown}>
      <header>
        <IconButton
          icon="arrow-left"
          label={t('Back to the conversation')}
          onClick={focusComposer}
        />
        <h1>{t('History')}</h1>
        <Scope all={search.all} />
      </header>
      <SearchField field={field} query={search.query} />
      <p role="status" class={entries.length > 0 ? 'spoken' : undefined}>
        {outcome(list, search.all)}
      </p>
      <div ref={scroller} class="scroller">
        <Virtualizer data={entries} as="ul" item="li">
          {(entry: Entry) => (
            <EntryView
              key={entry.id}
              entry={entry}
              turn={openTurns[entry.id]}
              current={entry.id === conversation}
              last={entry === entries.at(-1)}
            />
          )}
        </Virtualizer>
      </div>
    </nav>
  );
}

function outcome({ query, entries, hasMore }: HistoryList, all: boolean): string {
  if (!query) return entries.length > 0 ? '' : t('No conversations yet.');
  if (hasMore) return t('More than {0} found.', entries.length);
  if (entries.length > 0) return t('{0} found.', entries.length);
  return all ? t('Nothing found.') : t('Nothing found in this workspace.');
}

function Scope({ all }: { all: boolean }): VNode {
  return (
    <button
      class="scope"
      role="checkbox"
      aria-checked={all}
      onClick={() => searchHistory({ all: !all })}
    >
      <Icon name="check" />
      <span class="ellipsis">{t('All workspaces')}</span>
    </button>
  );
}

interface SearchFieldProps {
  field: RefObject<HTMLInputElement | null>;
  query: string;
}

/** The field keeps its own text, so that a redraw cannot disturb an input method. */
function SearchField({ field, query }: SearchFieldProps): VNode {
  useLayoutEffect(() => {
    if (field.current!.value !== query) field.current!.value = query;
  }, [query]);

  useLayoutEffect(() => {
    field.current?.focus();
    field.current?.select();
  }, []);

  const search = (): void => searchHistory({ query: field.current!.value });

  function onKeyDown(event: KeyboardEvent): void {
    if (!pressed(event, 'Escape') || !query) return;
    event.stopPropagation();
    searchHistory({ query: '' });
  }

  return (
    <div class="history-search">
      <input
        ref={field}
        class="text-field"
        role="searchbox"
        aria-label={t('Search conversations')}
        placeholder={t('Search conversations')}
        maxLength={MAX_QUERY}
        spellcheck={false}
        // The Latin letters that spell a Chinese word are not what the user looks for.
        onInput={(event) => event.isComposing || search()}
        onCompositionEnd={search}
        onKeyDown={onKeyDown}
      />
    </div>
  );
}
