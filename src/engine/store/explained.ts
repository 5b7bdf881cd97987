import { errorText, type Problem, ProblemError } from '../conversation/messages.ts';

/** SQLITE_IOERR_SHMSIZE: the store's index file cannot grow. SQLite calls it a "disk I/O error". */
const CANNOT_GROW = 4874;
/** What SQLite says once it has waited in vain for another's lock. */
export const LOCKED = 'database is locked';

function problemOf(path: string, cause: unknown): Problem {
  const { errcode, message } = Object(cause);
  if (message === LOCKED) return { code: 'store-locked', args: { path } };
  const detail = errcode === CANNOT_GROW ? 'the disk is full' : errorText(cause);
  return { code: 'store-failed', args: { path }, detail };
}

/** Turns a fault of the database at `path` into a problem that names it. */
export async function explained<Result>(path: string, work: Promise<Result>): Promise<Result> {
  try {
    return await work;
  } catch (cause) {
    if (cause instanceof ProblemError) throw cause;
    throw new ProblemError(problemOf(path, cause), { cause });
  }
}
