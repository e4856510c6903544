import { collectBeforeLargeAllocations } from '@howdah/io';
import { collectGarbage } from '@howdah/system/garbage';

/** Keeps the dead copies of a very long record from piling up in this process. */
export function freeLargeBuffersEarly(): void {
  collectBeforeLargeAllocations(() => {
    // Another thread frees the buffers that a collection finds dead, and the next one waits for it.
    collectGarbage();
    collectGarbage();
  });
}
