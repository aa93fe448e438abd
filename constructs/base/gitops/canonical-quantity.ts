import { parseQuantity } from '../../../core/quantity.js';

const BINARY = ['', 'Ki', 'Mi', 'Gi', 'Ti', 'Pi', 'Ei'];
const DECIMAL = ['m', '', 'k', 'M', 'G', 'T', 'P', 'E'];

/** A quantity as the API server writes it back: in the same family of units, the largest that needs no fraction. */
export function canonicalQuantity(quantity: string | number): string {
  const text = String(quantity);
  const value = parseQuantity(text);
  if (!Number.isFinite(value)) return text;
  if (value === 0) return '0';
  if (text.endsWith('i') && Number.isInteger(value) && value >= 1024) {
    const [digits, step] = reduce(BigInt(value), 1024n, BINARY.length);
    return `${digits}${BINARY[step]}`;
  }
  const thousandths = Number.isInteger(value)
    ? BigInt(value) * 1000n
    : BigInt(Math.ceil(Number((value * 1000).toPrecision(15))));
  const [digits, step] = reduce(thousandths, 1000n, DECIMAL.length);
  const hasExponent = /e[+-]?\d/i.test(text) && step !== 1;
  return `${digits}${hasExponent ? `e${(step - 1) * 3}` : DECIMAL[step]}`;
}

function reduce(amount: bigint, base: bigint, steps: number, step = 0): [bigint, number] {
  return step + 1 < steps && amount % base === 0n
    ? reduce(amount / base, base, steps, step + 1)
    : [amount, step];
}
