// What the model is told of many hosts: each distinct result once, outliers first, in one budget.
import { createPatch, OMIT_HEADERS } from 'diff';
import type { CappedOutput } from '../../../tools/capped-output.ts';
import { MAX_RESULT_BYTES } from '../../../tools/tool.ts';
import type { HostResult } from './job.ts';

/** With less, an excerpt would be nothing but the notice of what is left out. */
const LEAST_BYTES = 300;
const HEADING_BYTES = 100;
const MAX_NAMED_HOSTS = 8;
const MAX_CHANGED_LINES = 200;
const UNSEEN_DIFFERENCE =
  'Differs from the last output below in bytes that are not shown, such as line endings';

interface Group {
  hosts: string[];
  result: HostResult;
}

interface Section {
  heading: string;
  /** The size of the whole body. */
  bytes: number;
  body(maxBytes: number): string;
}

export function summarise(results: HostResult[], budget: number): string {
  const groups = groupsOf(results);
  const usual = groups.at(-1);
  if (!usual) return '';
  const fitting = Math.floor(budget / (LEAST_BYTES + HEADING_BYTES));
  const outliers = groups.slice(0, Math.min(groups.length, fitting) - 1);
  const leftOut = groups.slice(outliers.length, -1).flatMap(({ hosts }) => hosts);

  const sections = outliers.map((group) => differenceOf(group, usual) ?? sectionOf(group));
  // Fifty healthy hosts cost the tokens of one.
  const many = usual.hosts.length > MAX_NAMED_HOSTS && leftOut.length === 0;
  const others = `${outliers.length > 0 ? 'the other' : 'all'} ${usual.hosts.length} hosts`;
  sections.push(sectionOf(usual, many ? others : undefined));
  const note = leftOut.length > 0 ? `[Left out, as they differ too: ${leftOut.join(', ')}.]` : '';
  return [...render(sections, budget - Buffer.byteLength(note)), note].join('\n').trimEnd();
}

/** The rarest first, and among equally rare ones those that went wrong. */
function groupsOf(results: HostResult[]): Group[] {
  const isWell = ({ result }: Group): number => Number(result.state === 'succeeded');
  return [...Map.groupBy(results, ({ output }) => output).values()]
    .map((alike) => ({ hosts: alike.map(({ host }) => host), result: alike[0] as HostResult }))
    .sort((a, b) => a.hosts.length - b.hosts.length || isWell(a) - isWell(b));
}

function sectionOf({ hosts, result: { words, output } }: Group, name = hosts.join(', ')): Section {
  return {
    heading: `[${name}: ${words}]`,
    bytes: output.bytes,
    body: (maxBytes) => output.within(maxBytes).text,
  };
}

/** Head and tail would hide the one line in which a long config differs from the usual. */
function differenceOf({ hosts, result }: Group, usual: Group): Section | undefined {
  const [base, own] = [usual.result.output, result.output].map(wholeText);
  if (base === undefined || own === undefined) return undefined;
  const heading = (note: string): string => `[${hosts.join(', ')}: ${result.words}. ${note}]`;
  if (base === own && result.words === usual.result.words) {
    return { heading: heading(UNSEEN_DIFFERENCE), bytes: 0, body: () => '' };
  }
  const options = { context: 1, maxEditLength: MAX_CHANGED_LINES, headerOptions: OMIT_HEADERS };
  const patch = createPatch('', base, own, undefined, undefined, options);
  if (patch === undefined || patch.length > own.length / 4) return undefined;
  const bytes = Buffer.byteLength(patch);
  return {
    heading: heading('Shown as a diff from the last output below'),
    bytes,
    body: (maxBytes) =>
      bytes <= maxBytes ? patch : `[Not a diff:]\n${result.output.within(maxBytes).text}`,
  };
}

function wholeText(output: CappedOutput): string | undefined {
  return output.bytes <= MAX_RESULT_BYTES ? output.within(MAX_RESULT_BYTES).text : undefined;
}

/** Each gets an equal share, and what the short ones do not need goes to the long ones. */
function render(sections: Section[], budget: number): string[] {
  let left = budget - Buffer.byteLength(sections.map(({ heading }) => heading).join('\n\n'));
  const bodies = new Map<Section, string>();
  for (const section of sections.toSorted((a, b) => a.bytes - b.bytes)) {
    const share = Math.floor(left / (sections.length - bodies.size));
    const body = section.body(Math.max(share, LEAST_BYTES));
    left -= Buffer.byteLength(body);
    bodies.set(section, body);
  }
  return sections.map((section) => `${section.heading}\n${bodies.get(section)}`.trimEnd());
}
