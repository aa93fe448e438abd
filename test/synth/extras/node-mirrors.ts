import { parse as parseToml } from 'smol-toml';
import { parseYaml } from '../../../core/yaml.js';
import { synthesized } from '../../support/synth.js';

export const MIRROR = 'registry.example.com:5000';
export const PULL = ['pull', 'resolve'];

export const config = (registry: object, platform = 'kubernetes') =>
  JSON.stringify({
    version: '1.22.0',
    platform,
    ingress: { provider: 'kourier' },
    registry: { rewrite: false, ...registry },
  });

export async function extras(registry: object, platform?: string) {
  const synthesis = await synthesized(config(registry, platform));
  const files = synthesis.files();
  const tomls = Object.entries(files).flatMap(([path, text]) => {
    const [, folder] = /^extras\/containerd\/(.*)\/hosts\.toml$/.exec(path) ?? [];
    return folder ? [[folder, JSON.parse(JSON.stringify(parseToml(text)))]] : [];
  });
  const openShift = (name: string): any => parseYaml(files[`extras/openshift/${name}.yaml`], name)[0];
  return { files, images: synthesis.settings.images, hosts: Object.fromEntries(tomls), openShift };
}
