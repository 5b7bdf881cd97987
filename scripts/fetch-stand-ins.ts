// What OpenAI's client gets in the bundle in place of Node's classes. It makes headers, and of the
// other two only asks whether a body or an answer is one.
export { LightHeaders as Headers } from '../src/engine/models/light-headers.ts';

// oxlint-disable no-extraneous-class
export class FormData {}
export class Response {}
