// The files that a turn has changed, each with its diff and its undo.
import './changes.css';
import type { VNode } from 'preact';
import { useContext, useRef } from 'preact/hooks';
import type { ChangedFile, LastingCall } from '../../engine/conversation/changed-files.ts';
import type { EndingRow } from '../../engine/conversation/transcript.ts';
import { visible } from '../../engine/conversation/visible.ts';
import { sum } from '../../engine/sum.ts';
import { Icon, IconButton, Link } from '../controls.tsx';
import { post } from '../host.ts';
import { useKept } from '../kept.ts';
import type { UndoNote } from '../protocol/conversation.ts';
import { say, t } from '../text/language.ts';
import { lastingLines, statusName } from '../text/undo.ts';
import { FactsContext, IdleContext } from './facts.ts';
import { LineCounts } from './patch.tsx';

/** A turn can move a thousand files. */
const FIRST_FILES = 6;
const MORE_FILES = 50;

const ICONS: Record<ChangedFile['status'], string> = {
  created: 'diff-added',
  edited: 'diff-modified',
  moved: 'diff-renamed',
  deleted: 'diff-removed',
};

interface ChangesProps {
  row: EndingRow;
  files: ChangedFile[];
  last: boolean;
}

export function Changes({ row, files: logged, last }: ChangesProps): VNode {
  const { undoNotes } = useContext(FactsContext);
  const [limit, setLimit] = useKept(row.key, FIRST_FILES);
  const card = useRef<HTMLDivElement>(null);
  // The host's word comes before the log's.
  const files = logged.map((file): ChangedFile => {
    const note = undoNotes[file.id];
    return note && !('reason' in note) ? { ...file, undone: true } : file;
  });
  const isTroubled = ({ id, undone }: ChangedFile): boolean => !undone && id in undoNotes;
  const listed = files.filter((file, index) => index < limit || isTroubled(file));
  const review = (changes: ChangedFile[]): void => post({ type: 'review', changes, past: !last });

  function showMore(): void {
    card.current?.querySelectorAll<HTMLElement>('.file-name')[limit - 1]?.focus();
    setLimit(limit + MORE_FILES);
  }

  return (
    <div ref={card} class="changes" role="group" aria-label={t('Changed files')}>
      <Heading files={files} turn={row.seq} onReview={() => review(files)} />
      <ul>
        {listed.map((file) => (
          <File
            key={file.id}
            file={file}
            turn={row.seq}
            note={undoNotes[file.id]}
            onOpen={() => review([file])}
          />
        ))}
      </ul>
      {listed.length < files.length && (
        <p class="aside">
          <Link role="button" onClick={showMore}>
            {t('{0} more…', files.length - listed.length)}
          </Link>
        </p>
      )}
      {row.lasting.length > 0 && <Lasting calls={row.lasting} />}
    </div>
  );
}

function Heading(props: { files: ChangedFile[]; turn: number; onReview: () => void }): VNode {
  const { files, turn, onReview } = props;
  const idle = useContext(IdleContext);
  const heading = useRef<HTMLDivElement>(null);
  const added = sum(files, (file) => file.added);
  const removed = sum(files, (file) => file.removed);
  const isUndone = files.every(({ undone }) => undone);

  function undo(): void {
    // This button is about to go.
    heading.current?.querySelector('button')?.focus();
    post({ type: 'undo', turn });
  }

  return (
    <div ref={heading} class="changes-heading">
      <span class="changes-total">
        {files.length === 1 ? t('1 file changed') : t('{0} files changed', files.length)}{' '}
        {files.length > 1 && <LineCounts added={added} removed={removed} />}
      </span>
      <IconButton icon="diff-multiple" label={t('Review changes')} onClick={onReview} />
      {isUndone ? (
        <span class="aside">{t('Undone')}</span>
      ) : (
        <button
          class="text-button"
          aria-label={t('Undo this turn')}
          disabled={!idle}
          onClick={undo}
        >
          {t('Undo')}
        </button>
      )}
    </div>
  );
}

interface FileProps {
  file: ChangedFile;
  turn: number;
  note: UndoNote | undefined;
  onOpen: () => void;
}

function File({ file, turn, note, onOpen }: FileProps): VNode {
  const { id, status, added, removed, undone } = file;
  const idle = useContext(IdleContext);
  const opener = useRef<HTMLButtonElement>(null);
  const whole = visible(file.from ? `${file.from.label} → ${file.label}` : file.label);
  const cut = file.label.search(/[^\\/]*$/);
  const folder = file.label.slice(0, Math.max(cut - 1, 0));

  function undo(): void {
    opener.current?.focus();
    post({ type: 'undo', turn, file: id });
  }

  return (
    <li class={`${status} ${undone ? 'undone' : ''}`}>
      <div class="file-line">
        <button ref={opener} class="file-name" title={whole} onClick={onOpen}>
          <Icon name={ICONS[status]} label={statusName(status)} />
          <span class="name ellipsis">{visible(file.label.slice(cut))}</span>
          <span class="folder ellipsis">
            {visible(file.from ? t('from {0}', file.from.label) : folder)}
          </span>
          {undone && <span class="aside">{t('Undone')}</span>}
          {!undone && added + removed > 0 && <LineCounts added={added} removed={removed} />}
        </button>
        {!undone && (
          <span class={`quiet ${idle ? '' : 'away'}`}>
            <IconButton icon="discard" label={t('Undo {0}', visible(file.label))} onClick={undo} />
          </span>
        )}
      </div>
      {note && <Note file={file} note={note} />}
    </li>
  );
}

function Note({ file, note }: { file: ChangedFile; note: UndoNote }): VNode | null {
  if (note.outcome === 'merged') {
    return <p class="file-note aside">{t('Later changes are kept.')}</p>;
  }
  if (!('reason' in note) || file.undone) return null;
  return (
    <p class="file-note trouble">
      <Icon name="warning" label={t('Warning')} />
      <span>
        {t('Not undone: {0}', visible(say(note.reason)))}{' '}
        {note.comparable && (
          <Link role="button" onClick={() => post({ type: 'settle', file: file.id })}>
            {t('Resolve it in a diff')}
          </Link>
        )}
      </span>
    </p>
  );
}

function Lasting({ calls }: { calls: LastingCall[] }): VNode {
  return (
    <p class="aside" title={visible(lastingLines(calls).join('\n'))}>
      {t('Undo restores files only. What commands and other tools did is not undone.')}
    </p>
  );
}
