/** A drafted skill lives among the proposal files. Its own scheme gives its diff its own buttons. */
export const DRAFT_SCHEME = 'belay-draft';
