// An approval as a permission request.
import type {
  PermissionOption,
  RequestPermissionRequest,
  ToolCallContent,
} from '@agentclientprotocol/sdk';
import type { Conversations } from '../../engine/agent/conversations.ts';
import { wholePatch } from '../../engine/agent/whole-change.ts';
import type { Answer, EventOf, Proposal, Question } from '../../engine/conversation/events.ts';
import { proposalText, ratingText } from '../../engine/conversation/proposal-text.ts';
import { visible } from '../../engine/conversation/visible.ts';
import { needsConfirming } from '../../engine/tools/approvals.ts';
import { asTitle } from './calls.ts';
import { editorDiff } from './diffs.ts';
import type { Editor } from './editor.ts';
import { codeContent, escaped, textContent } from './markdown.ts';

type Offer = PermissionOption & { answer: Answer };
type Approval = EventOf<'approval'> & { proposal: Exclude<Proposal, { kind: 'form' }> };

const REJECT: Offer = {
  optionId: 'reject',
  name: 'Reject',
  kind: 'reject_once',
  answer: { approved: false },
};
const ALLOW: Offer = {
  optionId: 'allow',
  name: 'Allow',
  kind: 'allow_once',
  answer: { approved: true },
};
const CONFIRM: Offer = {
  optionId: 'confirm',
  name: 'Yes, go ahead',
  kind: 'allow_once',
  answer: { approved: true, confirmed: true },
};

function always(optionId: string, name: string, grant: Partial<Answer>): Offer {
  return {
    optionId,
    name: visible(name),
    kind: 'allow_always',
    answer: { approved: true, ...grant },
  };
}

function offersFor({ rating, patterns, offersRoot }: Question): Offer[] {
  const offers = [ALLOW];
  if (rating.level === 'low') {
    offers.push(
      always('edits', 'Allow all edits in this conversation', { applyEdits: 'conversation' }),
    );
  }
  if (offersRoot) {
    offers.push(
      always('root', 'Read as root on these hosts in this conversation', { readAsRoot: true }),
    );
  }
  if (patterns) {
    const what = patterns.map((pattern) => `"${pattern}"`).join(' and ');
    for (const allow of ['conversation', 'workspace'] as const) {
      offers.push(always(allow, `Always allow ${what} in this ${allow}`, { allow }));
    }
  }
  return [...offers, REJECT];
}

/** An editor's diff would not show hidden characters, so those get the patch as text too. */
async function contentOf(
  conversations: Conversations,
  id: string,
  { rating, proposal }: Approval,
): Promise<ToolCallContent[]> {
  const isEdit = proposal.kind === 'edit';
  const patch = isEdit ? await wholePatch(conversations, id, proposal) : undefined;
  const diff = isEdit ? await editorDiff(conversations, id, proposal) : undefined;
  const whole = proposalText(proposal, patch);
  const shown = visible(whole);
  const content = [textContent(escaped(visible(ratingText(rating))))];
  if (!diff || shown !== whole) content.push(codeContent(shown));
  if (diff) content.push(diff);
  return content;
}

/** Undefined if the editor says that the turn is cancelled. */
export async function askPermission(
  editor: Editor,
  conversations: Conversations,
  sessionId: string,
  approval: Approval,
  settled: AbortSignal,
): Promise<Answer | undefined> {
  const { call: toolCallId, rating, proposal } = approval;
  const content = await contentOf(conversations, sessionId, approval);
  // The break after its heading is none of the call's.
  const summary = proposalText(proposal).replace(':\n', ': ');

  // Some editors show little but the title, so the risk leads it.
  async function choose(lead: string, offers: Offer[]): Promise<Answer | undefined> {
    settled.throwIfAborted();
    const title = asTitle(`${lead} ${summary}`);
    const options = offers.map(({ optionId, name, kind }) => ({ optionId, name, kind }));
    const toolCall = { toolCallId, title, content, status: 'pending' } as const;
    const request: RequestPermissionRequest = { sessionId, toolCall, options };
    const { outcome } = await editor.client.request('session/request_permission', request, {
      cancellationSignal: settled,
    });
    if (outcome.outcome !== 'selected') return undefined;
    return (offers.find(({ optionId }) => optionId === outcome.optionId) ?? REJECT).answer;
  }

  const answer = await choose(`Risk: ${rating.level}.`, offersFor(approval));
  if (!answer?.approved || !needsConfirming(approval)) return answer;
  // Reject now stands where Allow stood, so that a double click approves nothing.
  return choose('This cannot be undone. Are you sure?', [REJECT, CONFIRM]);
}
