import type { RefObject } from 'preact';
import { useLayoutEffect, useState } from 'preact/hooks';

/** Distances in pixels that count as being at the end, and as being near the start. */
const AT_END = 8;
const NEAR_START = 600;

/** Keeps a scrolling element at its end while its content grows, unless the user has left it. */
class Follower {
  following = true;
  #scroller: HTMLElement | undefined;
  #last = { top: 0, height: 0 };
  readonly #onChange: () => void;

  constructor(onChange: () => void) {
    this.#onChange = onChange;
  }

  /** Returns the function that stops watching. */
  watch(scroller: HTMLElement, onNearStart: () => void): () => void {
    this.#scroller = scroller;
    const check = (): void => {
      this.#readPosition(scroller);
      const inSight = !this.following || scroller.scrollHeight < scroller.clientHeight + NEAR_START;
      if (inSight && scroller.scrollTop < NEAR_START) onNearStart();
    };
    const observer = new ResizeObserver(() => {
      if (this.following) this.toEnd();
      check();
    });
    for (const element of [scroller, ...scroller.children]) observer.observe(element);
    scroller.addEventListener('scroll', check);
    return () => {
      observer.disconnect();
      scroller.removeEventListener('scroll', check);
    };
  }

  toEnd(): void {
    this.#set(true);
    if (!this.#scroller) return;
    this.#scroller.scrollTo({ top: this.#scroller.scrollHeight });
    // A scroll by the user within the same frame is reported together with this one.
    this.#last = { top: this.#scroller.scrollTop, height: this.#scroller.scrollHeight };
  }

  leave(): void {
    this.#set(false);
  }

  #readPosition({ scrollTop: top, scrollHeight: height, clientHeight }: HTMLElement): void {
    // Content that shrinks moves the position up by as much, and that is not the user's doing.
    const shrunk = Math.max(0, this.#last.height - height);
    const movedUp = this.#last.top - top > (shrunk > 0 ? shrunk + AT_END : 0);
    if (height - top - clientHeight <= AT_END) this.#set(true);
    else if (movedUp) this.#set(false);
    this.#last = { top, height };
  }

  #set(following: boolean): void {
    if (following === this.following) return;
    this.following = following;
    this.#onChange();
  }
}

export function useFollower(
  scroller: RefObject<HTMLElement | null>,
  onNearStart: () => void,
): Follower {
  const [, redraw] = useState({});
  const [follower] = useState(() => new Follower(() => redraw({})));
  useLayoutEffect(() => follower.watch(scroller.current as HTMLElement, onNearStart), []);
  return follower;
}
