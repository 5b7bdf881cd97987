/** What the sub-agent of a `delegate` call has done. The parent's model never sees it. */
export interface Nested {
  call: string;
}
