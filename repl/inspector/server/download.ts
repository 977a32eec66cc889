/** A response that the browser saves as a file, and never shows in the page's origin. */
export function download(name: string, text: string): Response {
  return new Response(text, {
    headers: {
      "content-type": "application/octet-stream",
      "content-disposition": `attachment; filename="${name}"`,
    },
  });
}
