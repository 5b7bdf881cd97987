// The figures that can be read from an attempt.
import { median } from '../measure.ts';

export function textOf({ content }) {
  if (Array.isArray(content)) return content.map((part) => part.text ?? '').join('');
  return content ?? '';
}

export function startFigures({ startedAt, wallMs, rounds }) {
  return { firstRequestMs: rounds[0].arrivedAt - startedAt, wallMs };
}

export function firstRequestFigures({ rounds: [{ body, size }] }, countTokens) {
  const system = body.messages
    .filter(({ role }) => role === 'system' || role === 'developer')
    .map(textOf)
    .join('');
  return {
    bytes: size,
    tokens: countTokens(JSON.stringify(body.tools) + body.messages.map(textOf).join('')),
    tools: body.tools.length,
    systemBytes: Buffer.byteLength(system),
    systemTokens: countTokens(system),
  };
}

/** A round lasts from the model's answer until the next request has arrived whole. */
export function roundFigures({ rounds, requests, wallMs, correct }) {
  const pairs = rounds.slice(1).map((next, index) => [rounds[index], next]);
  return {
    roundMs: median(pairs.map(([last, next]) => next.arrivedAt - last.answeredAt)),
    wallMs,
    correct,
    sentBytes: requests.reduce((total, { size }) => total + size, 0),
    extending: pairs.filter(([last, next]) => isExtension(next.body, last.body)).length,
  };
}

/** Whether `next` only adds messages to `last`, so that a provider's cache would hit. */
function isExtension(next, last) {
  const shared = next.messages.slice(0, last.messages.length);
  return JSON.stringify([next.tools, shared]) === JSON.stringify([last.tools, last.messages]);
}

/** Of the tracker's tools, how many the first request names, and whether they were ever listed. */
export function trackerFigures({ rounds, listed }) {
  const names = JSON.stringify(rounds[0].body).match(/[a-z]+_[a-z]+_record\b/g);
  return { named: new Set(names).size, listed: Number(listed) };
}
