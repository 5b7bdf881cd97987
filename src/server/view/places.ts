import type { Proposal } from '../../engine/conversation/events.ts';
import { literally } from '../../engine/regexps.ts';

/** Takes the server's own folders out of a text. */
export type HidePlaces = (text: string) => string;

export function placeHider(home: string, workspace = ''): HidePlaces {
  const names = new Map([
    [home, '$BELAY_HOME'],
    [workspace, '$WORKSPACE'],
  ]);
  // One may lie within the other, and `/` is no secret.
  const paths = [...names.keys()]
    .filter((path) => path.length > 1)
    .sort((one, other) => other.length - one.length)
    .map(literally);
  const pattern = new RegExp(`(?<![\\w.-])(?:${paths.join('|')})(?![\\w-]|\\.\\w)`, 'g');
  return (text) => text.replace(pattern, (path) => names.get(path) ?? path);
}

/**
 * A command, a patch and arguments stay exact, since they are what is approved. So do the paths of
 * other machines.
 */
export function withPlacesHidden<Shown extends Proposal>(proposal: Shown, hide: HidePlaces): Shown {
  switch (proposal.kind) {
    case 'command':
      return proposal.hosts ? proposal : { ...proposal, cwd: hide(proposal.cwd) };
    case 'read':
      return proposal.host ? proposal : { ...proposal, path: hide(proposal.path) };
    case 'edit': {
      const { host, path, label } = proposal;
      return host ? proposal : { ...proposal, path: hide(path), label: hide(label) };
    }
    default:
      return proposal;
  }
}
