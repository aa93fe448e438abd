/** A signature, an attestation, an SBOM or any other artifact that a registry keeps with an image. */
export interface Attachment {
  /** The digest of what it is about: the image, one of its architectures, or another attachment. */
  readonly subject: string;
  readonly digest: string;
  /** cosign's tag. An OCI referrer has none. */
  readonly tag?: string;
}

export interface DeliveredAttachment extends Attachment {
  /**
   * `merged` when the mirror's tag had signatures or attestations of its own, and now has both.
   * `skipped` when it has another SBOM under that tag, which stays.
   */
  readonly status: 'copied' | 'merged' | 'present' | 'skipped';
}
