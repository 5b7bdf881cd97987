import type { Image } from '../../engine/conversation/events.ts';

const RASTER = /^image\/(png|jpeg|gif|webp)$/;

/** Undefined for any other type, such as SVG, which is a document. */
export function imageUrl({ mimeType, base64 }: Image): string | undefined {
  return RASTER.test(mimeType) ? `data:${mimeType};base64,${base64}` : undefined;
}
