import { errorText, ProblemError } from '../conversation/messages.ts';

/** Turns a fault of the database at `path` into a problem that names it. */
export async function explained<Result>(path: string, work: Promise<Result>): Promise<Result> {
  try {
    return await work;
  } catch (cause) {
    if (cause instanceof ProblemError) throw cause;
    const problem = { code: 'store-failed', args: { path }, detail: errorText(cause) } as const;
    throw new ProblemError(problem, { cause });
  }
}
