/** A syntax error, with its line and column in the user's source. */
export class ParseError extends SyntaxError {
  constructor(message: string, readonly line: number, readonly column: number) {
    super(message);
  }
}
