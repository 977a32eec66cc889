/**
 * How long a connection may have been idle and still be used, in milliseconds. Servers close idle
 * connections unasked, gunicorn after 2 s and uvicorn after 5 s. A message that crosses such a
 * close is lost, and cannot safely be sent again.
 */
export const MAX_IDLE_TIME = 1000;
