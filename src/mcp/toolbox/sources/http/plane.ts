// Plane's intake. Its one address is only ever read or added to, so no item can change or go.
import { Mistake } from '../../file/mistake.ts';
import type { PlaneTool, SourceOf } from '../../file/schema.ts';
import type { Arguments } from '../../parameters.ts';
import { collect, type Outcome, type Row } from '../../rows.ts';
import { fillText, placeholderIn, usesInText } from '../../template.ts';
import type { Call, Kind } from '../kind.ts';
import { requestJson, urlOf } from './request.ts';

type PlaneSource = SourceOf<'plane'>;

const LONGEST_TITLE = 255;
const LARGEST_PAGE = 1000;
const PRIORITIES = ['urgent', 'high', 'medium', 'low', 'none'];
const STATUSES = new Map([
  [-2, 'pending'],
  [-1, 'rejected'],
  [0, 'snoozed'],
  [1, 'accepted'],
  [2, 'duplicate'],
]);

interface Item {
  issue: string;
  status: number;
  created_at?: string;
  issue_detail?: { name?: string; priority?: string; sequence_id?: number };
}

interface Listing {
  results?: Item[];
  total_results?: number;
  next_page_results?: boolean;
}

function toRow({ issue, status, created_at, issue_detail: detail }: Item): Row {
  return {
    number: detail?.sequence_id,
    title: detail?.name,
    priority: detail?.priority,
    status: STATUSES.get(status) ?? status,
    created_at,
    id: issue,
  };
}

const ENTITIES: Record<string, string> = {
  '&': '&amp;',
  '<': '&lt;',
  '>': '&gt;',
  '"': '&quot;',
  "'": '&#39;',
};

function toHtml(text: string): string {
  return text
    .trim()
    .replace(/[&<>"']/g, (character) => ENTITIES[character]!)
    .split(/(?:\r?\n){2,}/)
    .map((paragraph) => `<p>${paragraph.replace(/\r?\n/g, '<br>')}</p>`)
    .join('');
}

function issueOf(item: NonNullable<PlaneTool['item']>, args: Arguments): object {
  const name = fillText(item.title, args).trim();
  if (!name || [...name].length > LONGEST_TITLE) {
    throw new Error(`Plane takes a title of 1 to ${LONGEST_TITLE} characters.`);
  }
  return {
    name,
    description_html: toHtml(fillText(item.description ?? '', args)),
    priority: fillText(item.priority ?? '', args) || 'none',
  };
}

async function run(source: PlaneSource, { item }: PlaneTool, call: Call): Promise<Outcome> {
  const { args, page, limits, signal } = call;
  const [workspace, project] = [source.workspace, source.project].map(encodeURIComponent);
  const url = urlOf(
    source.url,
    `/api/v1/workspaces/${workspace}/projects/${project}/intake-issues/`,
  );
  const headers = new Headers({ 'x-api-key': source.apiKey });
  if (item) {
    const body = { issue: issueOf(item, args) };
    const created = await requestJson(url, { method: 'POST', headers, body, signal });
    return { ...collect([toRow(created as Item)], limits), changed: 1 };
  }
  url.searchParams.set('per_page', String(limits.maxRows));
  url.searchParams.set('cursor', `${limits.maxRows}:${(page?.page ?? 1) - 1}:0`);
  const listing = (await requestJson(url, { method: 'GET', headers, signal })) as
    Listing | undefined;
  if (!listing?.results) throw new Error('The reply is no list of intake items. Check the url.');
  const outcome = collect(listing.results.map(toRow), limits);
  if (!page && listing.next_page_results) outcome.stoppedBy ??= 'maxRows';
  return { ...outcome, total: listing.total_results };
}

export const plane: Kind<PlaneSource, PlaneTool> = {
  check({ intake, item, writes, maxRows }) {
    const creates = intake === 'create';
    if (creates !== Boolean(item) || creates !== Boolean(writes)) {
      throw new Mistake(
        ['intake'],
        '"create" needs "item" and "writes: true". "list" takes neither',
      );
    }
    if (maxRows > LARGEST_PAGE) {
      throw new Mistake(['maxRows'], `Plane gives ${LARGEST_PAGE} at most`);
    }
    if (item?.priority && !placeholderIn(item.priority) && !PRIORITIES.includes(item.priority)) {
      throw new Mistake(['item', 'priority'], `Expected a parameter, or ${PRIORITIES.join(', ')}`);
    }
    return usesInText({ item });
  },

  open: async (source) => ({ run: (tool, call) => run(source, tool, call) }),
};
