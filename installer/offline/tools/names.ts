export const TOOL_NAMES = ['istioctl', 'kn'] as const;
export type ToolName = (typeof TOOL_NAMES)[number];

export const SYSTEMS = ['linux', 'darwin', 'windows'] as const;
export const ARCHITECTURES = ['amd64', 'arm64'] as const;

export const DEFAULT_BASE_URL = 'https://github.com';
