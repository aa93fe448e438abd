import { stripVTControlCharacters, styleText } from 'node:util';

type Colour = 'red' | 'green' | 'yellow' | 'cyan' | 'dim' | 'bold';

/** Colours text for a terminal, unless NO_COLOR is set. */
export function paint(colour: Colour, text: string, stream: NodeJS.WriteStream = process.stdout): string {
  const isWanted = stream.isTTY && !process.env.NO_COLOR && process.env.TERM !== 'dumb';
  return isWanted ? styleText(colour, text, { validateStream: false }) : text;
}

/** Prints data, to stdout. */
export function print(text: string): void {
  process.stdout.write(text.endsWith('\n') ? text : `${text}\n`);
}

export function printJson(value: unknown): void {
  print(JSON.stringify(value, null, 2));
}

/** Prints `result` as JSON, or as the text that `format` makes of it. */
export function printResult<Result>(
  { output }: { readonly output: 'text' | 'json' },
  result: Result,
  format: (result: Result) => string,
): void {
  if (output === 'json') printJson(result);
  else print(format(result));
}

export function printError(message: string, remedy?: string): void {
  const lines = [`${paint('red', 'error:', process.stderr)} ${message}`, remedy?.replace(/^/gm, '  ')];
  process.stderr.write(`${lines.filter(Boolean).join('\n')}\n`);
}

/** Rows in aligned columns. */
export function table(rows: readonly (readonly string[])[]): string {
  const width = (cell = ''): number => stripVTControlCharacters(cell).length;
  const pad = (cell: string, column: number): string =>
    cell + ' '.repeat(Math.max(...rows.map((row) => width(row[column]))) - width(cell));
  return rows.map((row) => row.map(pad).join('  ').trimEnd()).join('\n');
}
