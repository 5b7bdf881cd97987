// An approval or a form as a client is shown it, and what counts as its answer.
import { hash } from 'node:crypto';
import type { Part } from '@a2a-js/sdk';
import * as z from 'zod';
import { wholePatch } from '../../engine/agent/whole-change.ts';
import type { EventOf } from '../../engine/conversation/events.ts';
import { fieldsOf } from '../../engine/conversation/fields.ts';
import type { Form } from '../../engine/conversation/forms.ts';
import { proposalText, ratingText } from '../../engine/conversation/proposal-text.ts';
import { visible } from '../../engine/conversation/visible.ts';
import { isObject } from '../../engine/is-object.ts';
import { needsConfirming } from '../../engine/tools/approvals.ts';
import { answerSchema } from '../answers.ts';
import type { Viewer } from '../service.ts';
import { framesOf } from '../view/frames.ts';
import { withPlacesHidden } from '../view/places.ts';

type Approval = EventOf<'approval'>;

/** With its number, an answer that is sent twice cannot approve what is asked next. */
const WORDS = /^(yes|no|confirm)\s+(\d{1,9})(?:\s+([\da-f]{6}))?$/i;

const replySchema = answerSchema
  .pick({ approved: true, note: true, values: true })
  .extend({ approval: z.int(), code: z.string().optional() });
export type Reply = z.output<typeof replySchema>;

/** Told only in reply to the first yes, so that there are two. It is no secret from the user. */
export function codeOf(conversation: string, { seq, call, at }: Approval): string {
  return hash('sha256', JSON.stringify([conversation, seq, call, at])).slice(0, 6);
}

/** The name of its field, if all that it asks for is one text. */
function onlyTextOf({ schema }: Form): string | undefined {
  const [field, ...more] = fieldsOf(schema);
  const isText = field?.path.length === 1 && field.property.type === 'string';
  return isText && more.length === 0 ? field.path[0] : undefined;
}

function formText(form: Form, seq: number): string {
  const asker = form.source ? `${form.source} asks: ` : '';
  const values = onlyTextOf(form) ? 'your text' : 'JSON';
  return [
    asker + form.message,
    `Fields: ${JSON.stringify(form.schema)}`,
    `Reply "answer ${seq} " and ${values}, or "no ${seq}".`,
  ].join('\n');
}

/** A text for people, and the same as the HTTP routes give for programs. */
export async function questionParts(
  { conversations, hide, secrets }: Viewer,
  conversation: string,
  approval: Approval,
): Promise<object[]> {
  const { seq, proposal, rating } = approval;
  const [frame] = framesOf(approval, hide);
  const data = { kind: frame?.event, ...frame?.data, patterns: undefined };
  if (proposal.kind === 'form') return [{ text: visible(formText(proposal, seq)) }, { data }];

  const patch =
    proposal.kind === 'edit'
      ? await wholePatch(conversations, conversation, proposal, secrets)
      : undefined;
  const asked = proposalText(withPlacesHidden(proposal, hide), patch);
  const isListOfPaths = proposal.kind === 'move' || proposal.kind === 'delete';
  const what = isListOfPaths ? hide(asked) : asked;
  const second = needsConfirming(approval) ? ' A yes is asked for twice.' : '';
  const text = `${what}\n${hide(ratingText(rating))}\nReply "yes ${seq}" or "no ${seq}".${second}`;
  return [{ text: visible(text) }, { data: { ...data, wholePatch: patch } }];
}

function jsonIn(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

function replyInText(text: string, { seq, proposal }: Approval): unknown {
  if (/^no$/i.test(text)) return { approval: seq, approved: false };
  const [, word, number, code] = WORDS.exec(text) ?? [];
  if (word) return { approval: Number(number), approved: word.toLowerCase() !== 'no', code };
  const [, form, given] = /^answer\s+(\d{1,9})\s+(.+)$/is.exec(text) ?? [];
  if (!given || proposal.kind !== 'form') return undefined;
  const field = onlyTextOf(proposal);
  const json = jsonIn(given);
  const isWhole = !field || (isObject(json) && field in json);
  return { approval: Number(form), approved: true, values: isWhole ? json : { [field]: given } };
}

/** Undefined unless the message is an answer and nothing else. */
export function replyIn([part, ...more]: Part[], asked: Approval): Reply | undefined {
  const content = more.length === 0 ? part?.content : undefined;
  if (content?.$case === 'data') return replySchema.safeParse(content.value).data;
  if (content?.$case !== 'text') return undefined;
  return replySchema.safeParse(replyInText(content.value.trim(), asked)).data;
}
