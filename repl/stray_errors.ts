/** Takes over the errors that nothing catches, which would end the process with a stack trace. */
export function onStrayError(handle: (error: unknown) => void): void {
  addEventListener("unhandledrejection", (event) => {
    event.preventDefault();
    handle(event.reason);
  });
  addEventListener("error", (event) => {
    event.preventDefault();
    handle(event.error);
  });
}
