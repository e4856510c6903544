import { HowdahError } from '@howdah/contracts';

/** The daemons of which a cluster has one. */
export const MASTER_ROLES = ['namenode', 'secondarynamenode', 'jobtracker'] as const;
/** The daemons of which each node has one. */
export const WORKER_ROLES = ['datanode', 'tasktracker'] as const;
/** Every kind of daemon, by the name of its command. */
export const ROLES = [...MASTER_ROLES, ...WORKER_ROLES] as const;

/** A kind of daemon. */
export type Role = (typeof ROLES)[number];

/** One daemon of a cluster. */
export interface DaemonId {
  readonly role: Role;
  /** Its node, for a DataNode or a TaskTracker. */
  readonly host?: string;
}

/** Whether `text` is a valid name for a node. */
export function isHostName(text: string): boolean {
  return /^\w[\w.-]{0,99}$/.test(text);
}

/** Whether each node has a daemon of this kind. */
export function isWorker(role: Role): boolean {
  return WORKER_ROLES.some((worker) => worker === role);
}

/**
 * Such as `namenode` or `datanode-node2`. Its folder has the same name.
 * @throws `INVALID_ARGUMENT` for a host that cannot be part of a folder's name.
 */
export function nameOf({ role, host }: DaemonId): string {
  if (host === undefined) return role;
  if (isHostName(host)) return `${role}-${host}`;
  const rule = 'Use up to 100 letters, digits, dots and hyphens.';
  throw new HowdahError('INVALID_ARGUMENT', `"${host}" cannot name a node. ${rule}`);
}

/** The reverse of {@link nameOf}; nothing for a name that is not a daemon's. */
export function parseName(name: string): DaemonId | undefined {
  const master = MASTER_ROLES.find((role) => role === name);
  if (master) return { role: master };
  const role = WORKER_ROLES.find((worker) => name.startsWith(`${worker}-`));
  const host = name.slice(name.indexOf('-') + 1);
  return role && isHostName(host) ? { role, host } : undefined;
}
