// Tokens become elements directly. No text is ever read as HTML, so there is nothing to sanitise.
import './markdown.css';
import type { MarkedToken, Token, Tokens } from 'marked';
import { type ComponentChildren, h, type VNode } from 'preact';
import { memo } from 'preact/compat';
import { useRef } from 'preact/hooks';
import { Icon } from '../controls.tsx';
import { t } from '../text/language.ts';
import { linkFiles, TargetLink } from '../text/linked.tsx';
import { codeTarget, linkTarget } from '../text/targets.ts';
import { finish, NOTHING_PARSED, parseMore } from './blocks.ts';
import { CodeBlock } from './code-block.tsx';
import { inRuns } from './runs.tsx';

export function Markdown({ text, streaming }: { text: string; streaming: boolean }): VNode {
  const parsed = useRef(NOTHING_PARSED);
  parsed.current = parseMore(parsed.current, text);
  const shown = streaming ? parsed.current : finish(parsed.current);
  const blocks = [...shown.settled, ...shown.open].filter((token) => token.type !== 'space');
  // After a second parse the same source can mean something else, so all is drawn anew.
  return (
    <div key={shown === parsed.current ? 'grown' : 'reparsed'} class="markdown">
      {inRuns(blocks, (run) => (
        <div class="run">{drawBlocks(run)}</div>
      ))}
    </div>
  );
}

/** Drawn again only when its source changes, or the spacing of the list that it is in. */
const Block = memo(
  ({ token }: { token: MarkedToken; loose?: boolean }) => <>{draw(token)}</>,
  (a, b) => a.token.raw === b.token.raw && a.loose === b.loose,
);

function drawBlocks(tokens: MarkedToken[], loose?: boolean): VNode[] {
  return tokens.map((token, index) => <Block key={index} token={token} loose={loose} />);
}

function drawAll(tokens: Token[], inLink = false): ComponentChildren {
  return tokens.map((token) => draw(token as MarkedToken, inLink));
}

function draw(token: MarkedToken, inLink = false): ComponentChildren {
  switch (token.type) {
    case 'paragraph':
      return <p>{drawAll(token.tokens)}</p>;
    case 'heading':
      return h(`h${token.depth}`, null, drawAll(token.tokens));
    case 'blockquote':
    case 'strong':
    case 'em':
    case 'del':
      return h(token.type, null, drawAll(token.tokens, inLink));
    case 'br':
    case 'hr':
      return h(token.type, null);
    case 'code':
      return <CodeBlock code={token.text} language={token.lang?.match(/^[\w+#-]+/)?.[0]} />;
    case 'list':
      return <div class="list">{drawList(token)}</div>;
    case 'list_item':
      return <li class={token.task ? 'task' : undefined}>{drawAll(token.tokens)}</li>;
    case 'checkbox':
      if (token.checked) return <Icon name="pass-filled" label={t('Done')} />;
      return <Icon name="circle-large" label={t('To do')} />;
    case 'table':
      return drawTable(token);
    case 'link':
    case 'image':
      return drawLink(token, inLink);
    case 'codespan':
      return <code>{inLink ? token.text : drawCode(token.text)}</code>;
    case 'text': {
      if (token.tokens) return drawAll(token.tokens, inLink);
      const text = decodeEntities(token.text);
      return inLink ? text : linkFiles(text, 'prose');
    }
    case 'escape':
      return token.text;
    case 'html':
      if (token.block) return <p class="verbatim">{token.text.trimEnd()}</p>;
      // A table cell has no other way to break a line.
      return /^<br ?\/?>$/i.test(token.text) ? <br /> : token.text;
    case 'space':
    case 'def':
      return null;
  }
}

function drawList({ ordered, start, loose, items }: Tokens.List): VNode[] {
  return inRuns(items, (run, offset) => {
    const first = ordered ? Number(start) + offset : undefined;
    return h(ordered ? 'ol' : 'ul', { class: 'run', start: first }, drawBlocks(run, loose));
  });
}

function drawTable({ header, rows }: Tokens.Table): VNode {
  return (
    <div class="table-frame" tabIndex={0}>
      <table>
        <thead>
          <TableRow cells={header} />
        </thead>
        {inRuns(rows, (run) => (
          <tbody class="run">
            {run.map((cells, index) => (
              <TableRow key={index} cells={cells} />
            ))}
          </tbody>
        ))}
      </table>
    </div>
  );
}

const TableRow = memo(
  ({ cells }: { cells: Tokens.TableCell[] }) => (
    <tr>
      {cells.map(({ header, align, tokens }) =>
        h(header ? 'th' : 'td', { class: align && `align-${align}` }, drawAll(tokens)),
      )}
    </tr>
  ),
  (a, b) =>
    a.cells.length === b.cells.length &&
    a.cells.every(
      (cell, index) => cell.text === b.cells[index]?.text && cell.align === b.cells[index]?.align,
    ),
);

/** An image is a link to itself: loading it would tell its server whatever its URL holds. */
function drawLink(token: Tokens.Link | Tokens.Image, inLink: boolean): ComponentChildren {
  const label = token.text ? drawAll(token.tokens, true) : token.href;
  const target = inLink ? undefined : linkTarget(token.href);
  return target ? <TargetLink target={target}>{label}</TargetLink> : label;
}

function drawCode(code: string): ComponentChildren {
  const target = codeTarget(code);
  return target ? <TargetLink target={target}>{code}</TargetLink> : linkFiles(code, 'output');
}

/** The browser knows the names. It is handed one entity at a time, never markup. */
function decodeEntities(text: string): string {
  return text.replace(/&#?\w{1,32};/g, (entity) => {
    const decoder = document.createElement('textarea');
    decoder.innerHTML = entity;
    return decoder.value;
  });
}
