// What the user has said no to, for a model that has not seen the call's own result.
import { type Event, hostsIn, type Proposal, targetOf } from './events.ts';

const MAX_SUBJECT_CHARACTERS = 200;

function subjectOf(proposal: Proposal): string {
  const what = proposal.kind === 'call' ? proposal.tool : proposal.kind;
  const hosts = hostsIn(proposal);
  return `${what}${hosts ? ` on ${hosts.join(', ')}` : ''}: ${targetOf(proposal)}`;
}

/** A line for each, with the user's note. One that they have approved since is left out. */
export function rejectionsIn(events: readonly Event[]): string[] {
  const asked = new Map<string, Proposal>();
  const notes = new Map<string, string | undefined>();
  for (const event of events) {
    if (event.type === 'approval') asked.set(event.call, event.proposal);
    if (event.type !== 'answer' || event.unattended) continue;
    const proposal = asked.get(event.call);
    if (!proposal || proposal.kind === 'form') continue;
    if (event.approved) notes.delete(subjectOf(proposal));
    else notes.set(subjectOf(proposal), event.note);
  }
  return [...notes].map(([subject, note]) => {
    const start = subject.slice(0, MAX_SUBJECT_CHARACTERS).replace(/\s+/g, ' ').toWellFormed();
    return note ? `${start} (They said: ${note})` : start;
  });
}
