/** What opens a page on each system. */
const OPENERS: Record<string, string[]> = {
  darwin: ["open"],
  windows: ["rundll32", "url.dll,FileProtocolHandler"],
};

/** Opens a web page, if the system can. The caller prints the URL in any case. */
export function openInBrowser(url: string): void {
  if (!/^https?:\/\//.test(url)) return;
  const [program, ...args] = OPENERS[Deno.build.os] ?? ["xdg-open"];
  try {
    const silent = { stdin: "null", stdout: "null", stderr: "null" } as const;
    new Deno.Command(program, { args: [...args, url], ...silent }).spawn().unref();
  } catch {
    // The URL has been printed.
  }
}
