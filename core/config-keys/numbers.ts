export const NUMBER_PATTERN = /^[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?$/;

/** A number with no exponent. */
export function plainDecimal(value: number): string {
  const [mantissa = '', exponent] = String(Math.abs(value)).split('e');
  if (exponent === undefined) return String(value);
  const [digits, shift] = [mantissa.replace('.', ''), Number(exponent)];
  const plain = shift < 0 ? `0.${'0'.repeat(-shift - 1)}${digits}` : digits.padEnd(shift + 1, '0');
  return value < 0 ? `-${plain}` : plain;
}

const NANOSECONDS: Readonly<Record<string, number>> = {
  ns: 1,
  us: 1e3,
  µs: 1e3,
  ms: 1e6,
  s: 1e9,
  m: 60e9,
  h: 3600e9,
};
const TERM = String.raw`(\d+(?:\.\d*)?|\.\d+)(${Object.keys(NANOSECONDS).join('|')})`;

export const DURATION_PATTERN = new RegExp(`^[+-]?(0|(${TERM})+)$`);

/** A duration as Go writes it, such as `1h30m`, in seconds. NaN when Go would refuse the text. */
export function durationSeconds(text: string): number {
  if (!DURATION_PATTERN.test(text)) return NaN;
  const total = [...text.matchAll(new RegExp(TERM, 'g'))].reduce(
    (sum, [, amount, unit = '']) => sum + Math.round(Number(amount) * (NANOSECONDS[unit] ?? NaN)),
    0,
  );
  if (total >= 2 ** 63) return NaN;
  return (text.startsWith('-') ? -total : total) / 1e9;
}
