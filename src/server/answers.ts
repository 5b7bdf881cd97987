// The engine ignores an answer that does not fit. A client is told why.
import { runInNewContext } from 'node:vm';
import { Validator } from '@cfworker/json-schema';
import * as z from 'zod';
import type { Conversations } from '../engine/agent/conversations.ts';
import type { EventOf, JsonSchema } from '../engine/conversation/events.ts';
import { needsConfirming } from '../engine/tools/approvals.ts';
import { HttpError } from './errors.ts';
import type { Limits } from './limits.ts';
import type { Caller } from './sign-in/sign-in.ts';

/** A model writes the schema, and a slow pattern in it would hold up every user. */
const CHECK_MS = 250;

export const answerSchema = z.strictObject({
  approved: z.boolean().describe('For a form: submit it.'),
  confirmed: z.boolean().optional().describe('The second yes, which a critical call needs.'),
  note: z.string().max(100_000).optional().describe('With a no: words for the model.'),
  allow: z
    .enum(['conversation', 'workspace'])
    .optional()
    .describe("Let the approval's `patterns` run unasked from now on, here or everywhere."),
  values: z.record(z.string(), z.unknown()).optional().describe("A form's values."),
});

function badValues(why: string): HttpError {
  return new HttpError(422, 'bad-values', `The values do not fit the form. ${why}`);
}

/** As JSON. */
function checkedValues(values: object, schema: JsonSchema): string {
  function check(): { json: string; mistakes: string[] } {
    const { errors } = new Validator(structuredClone(schema), '2020-12').validate(values);
    return { json: JSON.stringify(values), mistakes: errors.map(({ error }) => error) };
  }
  let checked: ReturnType<typeof check>;
  try {
    checked = runInNewContext('check()', { check }, { timeout: CHECK_MS });
  } catch {
    throw badValues('They cannot be checked against its schema.');
  }
  if (checked.mistakes.length > 0) throw badValues(checked.mistakes.join(' '));
  return checked.json;
}

export async function waitingApproval(
  conversations: Conversations,
  id: string,
  approval: number,
): Promise<EventOf<'approval'>> {
  const asked = (await conversations.waiting(id)).find(({ seq }) => seq === approval);
  if (!asked) throw new HttpError(409, 'not-waiting', 'No approval or form of that number waits.');
  return asked;
}

export async function answer(
  limits: Limits,
  caller: Caller,
  id: string,
  approval: number,
  { values = {}, ...given }: z.output<typeof answerSchema>,
): Promise<void> {
  const { conversations } = caller;
  const asked = await waitingApproval(conversations, id, approval);
  if (given.approved && !given.confirmed && needsConfirming(asked)) {
    const message = 'This call is critical. Ask the user again, then send "confirmed": true.';
    throw new HttpError(409, 'needs-confirming', message);
  }
  const { proposal } = asked;
  const isFilled = given.approved && proposal.kind === 'form';
  const edited = isFilled
    ? limits.countTime(caller, () => checkedValues(values, proposal.schema))
    : undefined;
  await conversations.answer(id, approval, given, edited);
}
