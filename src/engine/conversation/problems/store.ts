export const STORE_PROBLEMS = {
  'store-newer': ['{path} was written by a newer Belay. Update Belay to open it.', undefined],
  'store-failed': ['The conversation store {path} cannot be used. It is left as it is.', 'log'],
  'store-damaged': ['A part of this conversation cannot be read. It is left as it is.', undefined],
  busy: ['Belay is still working in this conversation. Stop it first.', undefined],
  'lease-lost': ['This conversation was deleted, or taken over by another window.', undefined],
} as const;
