import type { Rating } from '../conversation/events.ts';

const elevates = ({ reason }: Rating): boolean => reason.code === 'elevates';

/** It would be safe, but for `sudo`. */
export function readsAsRoot(parts: Rating[]): boolean {
  return parts.some(elevates) && parts.every((part) => elevates(part) || part.level === 'safe');
}
