import { HowdahError, readSettings, type Configuration, type Scheduler } from '@howdah/contracts';
import type { QueueInfo, QueueOperation } from '../../admin-protocol.js';
import { trackerSettings, type TrackerSettings } from '../../control-settings.js';

const GROUPS_KEY = 'hadoop.user.group.static.mapping.overrides';
const QUEUE_KEY = /^mapred\.queue\.(.+)\.(acl-submit-job|acl-administer-jobs|state)$/;

/** Hadoop's access control list: `*`, or users and then groups, as in `ann,bob staff,labs`. */
class Acl {
  private readonly users: string[];
  private readonly groups: string[];

  constructor(text: string) {
    // A space at the start matters: it says that there are groups but no users.
    const [users = '', ...groups] = text.replace(/\s*,\s*/g, ',').split(/\s+/);
    this.users = text.trim() === '*' ? ['*'] : users.split(',');
    this.groups = groups.flatMap((list) => list.split(',')).filter(Boolean);
  }

  allows(user: string, groups: readonly string[]): boolean {
    const isNamed = this.users.includes('*') || this.users.includes(user);
    return isNamed || groups.some((group) => this.groups.includes(group));
  }
}

interface Queue {
  readonly state: QueueInfo['state'];
  readonly acls: Readonly<Record<QueueOperation, Acl>>;
}

/** The queues, and who may do what in each. The cluster's owner may do anything. */
export class Queues {
  private readonly queues = new Map<string, Queue>();
  private readonly groups = new Map<string, string[]>();

  /** @throws `INVALID_ARGUMENT` for a key that names an unknown queue, and so would protect nothing. */
  constructor(
    conf: Configuration,
    private readonly settings: TrackerSettings,
    private readonly owner: string,
  ) {
    for (const name of settings.queues) this.queues.set(name, readQueue(conf, name));
    for (const key of Object.keys(conf)) {
      const name = QUEUE_KEY.exec(key)?.[1];
      if (name === undefined || this.queues.has(name)) continue;
      throw new HowdahError(
        'INVALID_ARGUMENT',
        `${key} is set, but "${name}" is not in mapred.queue.names.`,
      );
    }
    for (const entry of (conf[GROUPS_KEY] ?? '').split(';')) {
      const [user = '', ...groups] = entry.split(/[=,]/).map((name) => name.trim());
      this.groups.set(user, groups);
    }
  }

  /** Each queue, with what `user` may do in it. */
  list(user: string): QueueInfo[] {
    return [...this.queues].map(([name, { state }]) => {
      const operations = (['submit-job', 'administer-jobs'] as const).filter((operation) =>
        this.allows(user, operation, name),
      );
      return { name, state, operations };
    });
  }

  /**
   * Checks that `user` may submit a job to a queue.
   * @throws `INVALID_JOB`, `PERMISSION_DENIED`
   */
  checkSubmit(user: string, name: string): void {
    const queue = this.queues.get(name);
    if (!queue) {
      const remedy = `Set mapred.job.queue.name to one of: ${this.settings.queues.join(', ')}.`;
      throw new HowdahError('INVALID_JOB', `There is no queue "${name}". ${remedy}`);
    }
    if (queue.state === 'stopped') {
      throw new HowdahError('INVALID_JOB', `The queue ${name} is stopped, and takes no jobs.`);
    }
    if (this.allows(user, 'submit-job', name)) return;
    const problem = `${user} may not submit to the queue ${name}.`;
    throw new HowdahError('PERMISSION_DENIED', `${problem} See \`howdah queue -showacls\`.`);
  }

  /** Whether `user` may inspect, change and kill a job. */
  mayAdminister(user: string, job: { readonly user: string; readonly queue: string }): boolean {
    return user === job.user || this.allows(user, 'administer-jobs', job.queue);
  }

  private allows(user: string, operation: QueueOperation, name: string): boolean {
    if (user === this.owner) return true;
    // Without ACLs anyone may submit, but a job still belongs to its user.
    if (!this.settings.checksAcls) return operation === 'submit-job';
    return (
      this.queues.get(name)?.acls[operation].allows(user, this.groups.get(user) ?? []) ?? false
    );
  }
}

/**
 * `conf` with the queues of a scheduler that defines them, so that nobody has to name them twice.
 * @throws `INVALID_ARGUMENT` if `conf` names others.
 */
export function withQueuesOf({ queues }: Scheduler, conf: Configuration): Configuration {
  if (!queues) return conf;
  const [key] = trackerSettings.queues.keys;
  const merged = { [key]: queues.join(), ...conf };
  if (readSettings(trackerSettings, merged).queues.toSorted().join() === queues.toSorted().join())
    return merged;
  const problem = `${key} is "${conf[key]}", but the scheduler's queues are "${queues.join()}".`;
  throw new HowdahError('INVALID_ARGUMENT', `${problem} Leave ${key} out, or make them agree.`);
}

function readQueue(conf: Configuration, name: string): Queue {
  const key = (suffix: string): string => `mapred.queue.${name}.${suffix}`;
  const state = conf[key('state')]?.trim().toLowerCase() ?? 'running';
  if (state !== 'running' && state !== 'stopped') {
    throw new HowdahError(
      'INVALID_ARGUMENT',
      `${key('state')} must be running or stopped, not "${state}".`,
    );
  }
  const acls = {
    'submit-job': new Acl(conf[key('acl-submit-job')] ?? '*'),
    'administer-jobs': new Acl(conf[key('acl-administer-jobs')] ?? ''),
  };
  return { state, acls };
}
