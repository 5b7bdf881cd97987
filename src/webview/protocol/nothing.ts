/** The payload of a message whose type says it all. */
export type Nothing = Record<never, never>;
