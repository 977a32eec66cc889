/** The media types that a browser may display. None can hold a script, as HTML and SVG can. */
const DISPLAYED =
  /^(?:(image)\/(?:png|jpeg|gif|webp|avif|bmp)|(audio)\/(?:mpeg|mp3|mp4|aac|ogg|wav|x-wav|wave|webm|flac)|(video)\/(?:mp4|webm|ogg))$/;

/** A media type without its parameters, in lower case. */
export function essenceOf(mediaType: string): string {
  return mediaType.split(";")[0].trim().toLowerCase();
}

/** How a file of this type is shown. Without an answer, it can only be downloaded. */
export function displayOf(mediaType: string): "image" | "audio" | "video" | undefined {
  const [, image, audio, video] = DISPLAYED.exec(essenceOf(mediaType)) ?? [];
  return (image ?? audio ?? video) as ReturnType<typeof displayOf>;
}
