import type { JobBundle } from '@howdah/contracts';
import type { Property, SharedObjects } from '@howdah/loader';

/**
 * Whether a job's attempts may have left anything in this process that another job could notice.
 * @param shared - From before any job's code ran.
 */
export function hasLeftovers(shared: SharedObjects, bundle: JobBundle): boolean {
  // Node defines many globals as getters, and replaces each with its value at its first use.
  const isLazyGlobal = ({ object, key }: Property): boolean =>
    object === globalThis && shared.saved.get(object)?.get(key)?.get !== undefined;
  return (
    // A module that the job imports as it runs stays loaded, with its variables.
    /\bimport\(/.test(bundle.code) ||
    process.getActiveResourcesInfo().includes('Timeout') ||
    !shared.changes().every(isLazyGlobal)
  );
}
