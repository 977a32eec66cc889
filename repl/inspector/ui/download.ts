/** Saving files from the page. */

/** How long the browser is given to start reading a file, in milliseconds. */
const GRACE = 60_000;

/** Makes the browser save some content as a file. */
export function saveFile(name: string, content: Blob): void {
  const href = URL.createObjectURL(content);
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), GRACE);
}

/** Saves a response under the name that it gives. A plain link could not show an error in place. */
export async function saveResponse(response: Pick<Response, "headers" | "blob">): Promise<void> {
  const name = /filename="(.*)"/.exec(response.headers.get("content-disposition") ?? "")?.[1];
  saveFile(name ?? "download", await response.blob());
}
