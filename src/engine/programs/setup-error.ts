/** A fault that only the user can mend, so that trying again at once is of no use. */
export class SetupError extends Error {}
