import { errorText, ProblemError } from '../conversation/messages.ts';

/** SQLITE_IOERR_SHMSIZE: the store's index file cannot grow. SQLite calls it a "disk I/O error". */
const CANNOT_GROW = 4874;

function detailOf(cause: unknown): string {
  return Object(cause).errcode === CANNOT_GROW ? 'the disk is full' : errorText(cause);
}

/** Turns a fault of the database at `path` into a problem that names it. */
export async function explained<Result>(path: string, work: Promise<Result>): Promise<Result> {
  try {
    return await work;
  } catch (cause) {
    if (cause instanceof ProblemError) throw cause;
    const problem = { code: 'store-failed', args: { path }, detail: detailOf(cause) } as const;
    throw new ProblemError(problem, { cause });
  }
}
