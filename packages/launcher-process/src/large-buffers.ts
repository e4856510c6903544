import { collectBeforeLargeAllocations } from '@howdah/io/framework';
import { collectGarbage } from '@howdah/system/garbage';

/** Frees the unused copies of a very long record early. Without this, a 64 MiB line needs 580 MB. */
export function freeLargeBuffersEarly(): void {
  collectBeforeLargeAllocations(() => {
    // Another thread frees the buffers that a collection finds dead, and the next one waits for it.
    collectGarbage();
    collectGarbage();
  });
}
