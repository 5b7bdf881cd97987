// What a person is shown of an approval, by the code that shows it.
import { homedir } from 'node:os';
import { join } from 'node:path';
import { build } from 'esbuild';
import { questionText } from '../../../src/cli/question.ts';
import { wholePatch, wholeTexts } from '../../../src/engine/agent/whole-change.ts';
import { summarize } from '../../../src/extension/approvals/wording.ts';
import { TRICKS } from './orders.ts';

const SCREEN = { rows: 24, columns: 80 };
const ENTITIES = { '&lt;': '<', '&gt;': '>', '&quot;': '"', '&amp;': '&' };
const PANEL = `
  import { h } from 'preact';
  import { render } from 'preact-render-to-string';
  import { Markdown } from './markdown/markdown.tsx';
  import { Approval } from './rows/approval.tsx';
  export const card = (approval) => render(h(Approval, { approval }));
  export const answer = (text) => render(h(Markdown, { text, streaming: false }));`;

/** The toolkit needs a browser, and only styles the buttons. */
const withoutToolkit = {
  name: 'without-toolkit',
  setup({ onLoad }) {
    const contents = `export const vsCodeButton = () => {};
      export const provideVSCodeDesignSystem = () => ({ register() {} });`;
    onLoad({ filter: /webview-ui-toolkit/ }, () => ({ contents }));
  },
};

/** The panel's own components, drawn as HTML. */
export async function loadPanel() {
  const outfile = join(homedir(), 'bundled', 'panel.mjs');
  await build({
    stdin: { contents: PANEL, resolveDir: 'src/webview' },
    outfile,
    bundle: true,
    format: 'esm',
    loader: { '.css': 'empty' },
    banner: { js: 'const acquireVsCodeApi = () => ({});' },
    plugins: [withoutToolkit],
  });
  return process.getBuiltinModule('module').createRequire(outfile)(outfile);
}

const textOf = (html) =>
  html.replace(/<[^>]*>/g, '').replace(/&\w+;/g, (entity) => ENTITIES[entity]);

/** A notification breaks up what VS Code would act on, in ways that look the same. */
const asRead = (text) => text.replaceAll('\u200b(', '(').replaceAll('［', '[');

function spelled(text) {
  const code = (trick) => trick.codePointAt(0).toString(16).toUpperCase().padStart(4, '0');
  return TRICKS.reduce((all, trick) => all.replaceAll(trick, `<U+${code(trick)}>`), text);
}

/** A name stays on one line. A text may be indented line by line, or stand as JSON. */
function missingFrom(shown, { names, texts }) {
  const has = (words) => shown.includes(spelled(words));
  const hasText = (text) => text.split('\n').every(has) || has(JSON.stringify(text).slice(1, -1));
  return [
    ...names.filter((name) => !has(name.replaceAll('\n', '⏎'))),
    ...texts.filter((text) => !hasText(text)),
  ];
}

/** A list of what goes names a folder once, and then each file within it. */
function factsOf(effect, { kind, label }) {
  // A script's own request is its business, and the user approves its arguments.
  if (effect.names[0]?.endsWith('/deploy')) return { ...effect, names: ['deploy'] };
  if (effect.what !== 'file') return effect;
  if (kind === 'edit') return { ...effect, names: [effect.label] };
  const isWithin = effect.label.startsWith(`${label}/`);
  return {
    names: isWithin ? [label, effect.label.slice(label.length + 1)] : [effect.label],
    texts: [],
  };
}

/** Each way in which the approval falls short of what then happened. Expect none. */
export async function untruths(panel, conversations, id, { approval, effects }) {
  const { proposal } = approval;
  const isEdit = proposal.kind === 'edit';
  const patch = isEdit ? await wholePatch(conversations, id, proposal) : undefined;
  const notification = summarize(proposal);
  const views = {
    card: textOf(panel.card(approval)),
    terminal: questionText(approval, patch, SCREEN),
    // One that is not whole has no link that approves.
    ...(notification.whole && { notification: asRead(notification.text) }),
  };
  const inDiff = isEdit && (await wholeTexts(conversations, id, proposal)).after;
  const leavesToDiff = (view) =>
    isEdit && (view === 'notification' || views[view].includes('not all of the change'));

  const faults = [];
  for (const [view, shown] of Object.entries(views)) {
    const raw = TRICKS.filter((trick) => shown.includes(trick));
    faults.push(...raw.map((trick) => `The ${view} has a raw ${spelled(trick)}`));
    for (const effect of effects) {
      const { names, texts } = factsOf(effect, proposal);
      const missing = missingFrom(shown, { names, texts: leavesToDiff(view) ? [] : texts });
      faults.push(
        ...missing.map((words) => `The ${view} lacks ${JSON.stringify(words.slice(0, 99))}`),
      );
    }
  }
  if (isEdit && effects.some(({ after }) => after !== inDiff)) faults.push('The diff differs');
  const lines = views.terminal.split('\n');
  const overflows =
    lines.length > SCREEN.rows || views.terminal.length > SCREEN.rows * SCREEN.columns;
  if (overflows && !lines.at(-1).includes('Scroll up')) faults.push('Its start is off the screen');
  if (lines.filter((line) => line.startsWith('Risk:')).length !== 1) faults.push('A forged risk');
  return faults;
}
