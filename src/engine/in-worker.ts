import { once } from 'node:events';
import { Worker, type WorkerOptions } from 'node:worker_threads';

/** The first message of a worker on `file`, which must be imported on use to stay a file in the bundle. */
export async function inWorker<Result>(
  file: string,
  options: WorkerOptions,
  signal: AbortSignal,
): Promise<Result> {
  const worker = new Worker(file, { ...options, execArgv: ['--no-warnings'] });
  try {
    const [result] = await once(worker, 'message', { signal });
    return result;
  } finally {
    void worker.terminate();
  }
}
