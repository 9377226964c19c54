/** The gRPC status codes that the page tells apart. */
export const Code = {
  ok: 0,
  cancelled: 1,
  notFound: 5,
  alreadyExists: 6,
  permissionDenied: 7,
  aborted: 10,
  unavailable: 14,
  unauthenticated: 16,
} as const;

export class RpcError extends Error {
  constructor(
    readonly code: number,
    message: string,
  ) {
    super(message);
  }
}

export function hasCode(error: unknown, code: number): boolean {
  return error instanceof RpcError && error.code === code;
}

/** The server's messages begin in lower case. */
export function capitalised(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

export function describeError(error: unknown): string {
  return capitalised(error instanceof Error ? error.message : String(error));
}
