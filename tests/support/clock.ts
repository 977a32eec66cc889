/**
 * Stops the clock that timeouts and rates read, so that none runs out until the test moves it on.
 * Timers stay real: a timeout that finds its time is not up waits again.
 */
export function stopClock() {
  let now = Math.ceil(performance.now());
  performance.now = () => now;
  return {
    advance: (ms: number) => void (now += ms),
    [Symbol.dispose]: () => void Reflect.deleteProperty(performance, "now"),
  };
}
