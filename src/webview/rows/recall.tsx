import './recall.css';
import type { VNode } from 'preact';
import { useContext } from 'preact/hooks';
import type { Recalled } from '../../engine/conversation/memories.ts';
import type { Row } from '../../engine/conversation/transcript.ts';
import { visible } from '../../engine/conversation/visible.ts';
import { Disclosure, Icon, IconButton, Link } from '../controls.tsx';
import { post } from '../host.ts';
import { useKept } from '../kept.ts';
import { t } from '../text/language.ts';
import { KIND_ICONS, kindName, scopeName } from '../text/memories.ts';
import { FactsContext } from './facts.ts';

/** What the model was told from memory, along with the user's message. */
export function RecallRow({ row: { key, items } }: { row: Row & { kind: 'recall' } }): VNode {
  const [open, setOpen] = useKept(key, false);
  return (
    <>
      <Disclosure open={open} onToggle={setOpen}>
        <Icon name="bookmark" />
        {items.length === 1 ? t('Recalled 1 memory') : t('Recalled {0} memories', items.length)}
      </Disclosure>
      {open && (
        <div class="recalled">
          <ul>
            {items.map((item) => (
              <Item key={item.id} item={item} />
            ))}
          </ul>
          <Link onClick={() => post({ type: 'showMemory' })}>{t('Show all memories')}</Link>
        </div>
      )}
    </>
  );
}

function Item({ item: { id, kind, scope, text } }: { item: Recalled }): VNode {
  const isForgotten = useContext(FactsContext).forgotten.includes(id);
  return (
    <li>
      <Icon name={KIND_ICONS[kind]} label={kindName(kind)} />
      <div>
        {isForgotten ? <s>{visible(text)}</s> : visible(text)}
        <div class="recalled-scope" aria-live="polite">
          {isForgotten ? t('Forgotten') : visible(scopeName(scope))}
        </div>
      </div>
      {!isForgotten && (
        <IconButton icon="trash" label={t('Forget')} onClick={() => post({ type: 'forget', id })} />
      )}
    </li>
  );
}
