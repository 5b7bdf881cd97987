/** Makes the model's view of the conversation shorter. The transcript keeps everything. */
export interface Compaction {
  summary?: string;
}
