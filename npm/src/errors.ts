export interface Diagnostic {
  severity: 'error' | 'warning' | 'note';
  /** It may hold a shader's names as they are, so treat it as text. */
  message: string;
  /** One line with the place and the severity, which is safe to print to a terminal. */
  text: string;
  file: string;
  /** In bytes. A message about the whole input has none. */
  offset?: number;
  /** From 1, if the input is text. */
  line?: number;
  column?: number;
  sourceLine?: string;
}

/** Why an input was refused: it is not valid, the output cannot express it, it is too large, or spvkit has a bug. */
export type Refusal = 'invalid' | 'unsupported' | 'limit' | 'internal';

/** An input was refused. Wrong options and arguments give a TypeError instead. */
export class SpvkitError extends Error {
  override readonly name = 'SpvkitError';
  readonly kind: Refusal;
  readonly diagnostics: Diagnostic[];

  constructor(kind: Refusal, message: string, diagnostics: Diagnostic[], options?: ErrorOptions) {
    super(message, options);
    this.kind = kind;
    this.diagnostics = diagnostics;
  }
}
