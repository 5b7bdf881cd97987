/** A drafted skill is a proposal file. A scheme of its own gives its diff other buttons. */
export const DRAFT_SCHEME = 'belay-draft';
