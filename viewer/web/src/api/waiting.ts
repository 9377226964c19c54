export function sleep(ms: number): Promise<void> {
  return new Promise((resolve) => setTimeout(resolve, ms));
}

/**
 * Wraps a job that fetches the latest of something. However often the result is called, one run is
 * under way at a time, and one more follows the last call. The job must not throw.
 */
export function coalesced(job: () => Promise<void>, pauseMs = 0): () => void {
  let running = false;
  let wanted = false;
  const run = async () => {
    running = true;
    while (wanted) {
      wanted = false;
      await job();
      if (pauseMs > 0) await sleep(pauseMs);
    }
    running = false;
  };
  return () => {
    wanted = true;
    if (!running) queueMicrotask(() => running || run());
  };
}
