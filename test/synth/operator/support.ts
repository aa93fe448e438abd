import { join } from 'node:path';
import { toYamlStream } from '../../../core/yaml.js';
import { translateFile } from '../../../synth/operator/index.js';
import { folderWith } from '../../support/files.js';

export const operatorObject = (kind: string, spec: object, more: object = {}) => ({
  apiVersion: 'operator.knative.dev/v1beta1',
  kind,
  metadata: { name: 'knative' },
  spec: { version: '1.23.0', ...spec },
  ...more,
});

export const translateText = (text: string | Uint8Array): Promise<any> =>
  translateFile(join(folderWith({ 'operator.yaml': text }), 'operator.yaml'));

export const translate = (serving: object, eventing?: object) =>
  translateText(
    toYamlStream([
      operatorObject('KnativeServing', serving),
      ...(eventing ? [operatorObject('KnativeEventing', eventing)] : []),
    ]),
  );
