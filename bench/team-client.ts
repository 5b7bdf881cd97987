// One conversation as a web page holds it: a stream that it reopens, and requests beside that.
import { setTimeout as sleep } from 'node:timers/promises';
import { call, framesIn, open } from './http.ts';

const RECONNECT_MS = 500;
const RESEND_MS = 2000;

/** The first try may have been in the inbox still. */
function ignoreIfAnswered(error) {
  if (!error.message.includes('not-waiting')) throw error;
}

export class Client {
  id;
  /** Each with the time at which it came, and the turn that was under way. */
  frames = [];
  /** Each with its task, its times, and the instance that it was sent to. */
  turns = [];
  #name;
  #token;
  #home;
  #other;
  #done;
  #stream;
  #isClosed = false;

  constructor(name, token, [home, other]) {
    this.#name = name;
    this.#token = token;
    this.#home = home;
    this.#other = other;
  }

  async begin() {
    ({ id: this.id } = await call(this.#home, '/conversations', { token: this.#token, body: {} }));
    void this.#follow();
  }

  /** `isAway` sends it to the instance that does not have the stream, as a load balancer may. */
  async turn(isAway) {
    const instance = this.#alive(isAway ? this.#other : this.#home);
    const task = `${this.#name}.${this.turns.length}`;
    const turn = { task, text: `Task ${task}`, instance, isAway, sentAt: performance.now() };
    this.turns.push(turn);
    this.#done = Promise.withResolvers();
    const isStored = ({ data }) => data.text === turn.text;
    await this.#post(instance, 'messages', { text: turn.text }, isStored);
    await this.#done.promise;
    turn.endedAt = performance.now();
  }

  close() {
    this.#isClosed = true;
    this.#stream?.destroy();
  }

  #alive(instance) {
    return [instance, this.#home, this.#other].find(({ isKilled }) => !isKilled);
  }

  /** If the kill cuts a request off, only the stored conversation tells whether it has arrived. */
  async #post(instance, action, body, isItsFrame) {
    const [path, token] = [`/conversations/${this.id}`, this.#token];
    const send = (to) => call(to, `${path}/${action}`, { token, body });
    try {
      await send(instance);
    } catch (error) {
      if (!instance.isKilled) throw error;
      await sleep(RESEND_MS);
      const other = this.#alive(instance);
      const { events } = await call(other, path, { token });
      if (!events.some(isItsFrame)) await send(other).catch(ignoreIfAnswered);
    }
  }

  async #follow() {
    while (!this.#isClosed) {
      const instance = this.#alive(this.#home);
      const headers = { 'last-event-id': this.frames.at(-1)?.id ?? '0' };
      try {
        const path = `/conversations/${this.id}/events`;
        this.#stream = await open(instance, path, { token: this.#token, headers });
        for await (const frame of framesIn(this.#stream)) this.#take(frame, instance);
      } catch (error) {
        if (!instance.isKilled && !this.#isClosed) throw error;
      }
      await sleep(RECONNECT_MS);
    }
  }

  #take(frame, instance) {
    const turn = this.turns.at(-1);
    this.frames.push(Object.assign(frame, { at: performance.now(), turn }));
    if (frame.event === 'done') this.#done.resolve();
    if (frame.event !== 'approval') return;
    const { approval, call: job } = frame.data;
    const isAnswered = ({ data }) => data.call === job && data.state === 'approved';
    void this.#post(instance, `approvals/${approval}`, { approved: true }, isAnswered);
  }
}
