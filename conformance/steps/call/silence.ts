/** How many parts a wait has. A stall of this process, however long, uses up only one. */
const PARTS = 10;

/**
 * Like `setTimeout`, for a wait on the agent. On a busy machine a plain timer can fire before the
 * data that came meanwhile has been read, and the agent would be blamed for our own delay.
 */
export function afterSilence(ms: number, action: () => unknown): ReturnType<typeof setInterval> {
  let left = PARTS;
  const timer = setInterval(() => {
    if (--left > 0) return;
    clearInterval(timer);
    action();
  }, ms / PARTS);
  return timer;
}
