/** Preloaded into a process to print its peak memory in bytes as it ends. Linux only. */
addEventListener("unload", () => {
  const [, kib] = /VmHWM:\s*(\d+)/.exec(Deno.readTextFileSync("/proc/self/status"))!;
  console.error(`peak ${Number(kib) * 1024}`);
});
