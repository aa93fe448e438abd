export type Value = string | number | boolean;
export type Keys = Readonly<Record<string, Value>>;
/** By the name of the ConfigMap. */
export type Config = Readonly<Record<string, Keys>>;

/** A problem that has no path yet. */
export interface Complaint {
  readonly message: string;
  readonly remedy: string;
}
