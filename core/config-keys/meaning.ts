import { isDeepStrictEqual } from 'node:util';
import { findKeys } from '../../releases/config-keys/index.js';
import { isRecord } from '../manifest.js';
import { durationSeconds } from './numbers.js';
import { embeddedYaml } from './shapes.js';
import { configText } from './values.js';

/** True when Knative reads two texts of a key alike. */
export function meansTheSame(configMap: string, key: string, left: string, right: string): boolean {
  const type = findKeys(configMap, key)[0]?.type;
  const meaningOf = (given: string): unknown => {
    const text = configText(configMap, key, given).trim();
    if (type?.anyCase) return text.toLowerCase();
    if (type?.kind === 'number' && !Number.isNaN(Number(text))) return Number(text);
    if (type?.kind === 'duration' && !Number.isNaN(durationSeconds(text))) return durationSeconds(text);
    const structure = embeddedYaml(text);
    return isRecord(structure) || Array.isArray(structure) ? structure : text;
  };
  return isDeepStrictEqual(meaningOf(left), meaningOf(right));
}
