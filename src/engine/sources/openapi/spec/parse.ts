// A large spec takes a second or more to read. So a worker does that, which holds up nothing.
import { parentPort, workerData } from 'node:worker_threads';
import { inWorker } from '../../../in-worker.ts';
import { readSpec } from './read.ts';
import type { Spec } from './spec.ts';

/** A shorter one is read in less time than a worker takes to start. */
const MAX_IN_PLACE = 500_000;

export async function parseSpec(text: string, digest: string, signal: AbortSignal): Promise<Spec> {
  if (text.length <= MAX_IN_PLACE) return readSpec(text, digest);
  return inWorker(import.meta.filename, { workerData: { spec: text, digest } }, signal);
}

if (workerData?.spec) parentPort?.postMessage(readSpec(workerData.spec, workerData.digest));
