import type { HowdahEvent } from '@howdah/contracts';
import { count } from '@howdah/web-ui/views';
import type { Call } from '../data.js';
import type { Note } from '../recording.js';
import type { Block, Blocks } from './blocks.js';
import type { DataCollector } from './data-collector.js';
import { explainMap, explainReduce } from './lessons.js';
import { INPUT, type TextLayout } from './setup.js';
import type { Attempt, Job, Tasks } from './tasks.js';

const WAVE_MS = 500;

/** A note without its time. */
export type Line = Omit<Note, 'atMs'>;

/** Makes a {@link Line}: `what` is its heading, and `why` the text below it. */
export function noteOf(tone: Note['tone'], what: string, why = ''): Line {
  return { tone, what, why };
}

/** Describes events in sentences. If a daemon gave a reason, that is the explanation. */
export class Narrator {
  /** The replicas that are being copied, as a block's number and a host. */
  private readonly copying = new Set<string>();
  private readonly shuffling = new Set<Job>();
  private lastGuestNoteMs = -Infinity;
  private hasToldOfLostNameNode = false;

  constructor(
    private readonly layout: TextLayout,
    private readonly blocks: Blocks,
    private readonly tasks: Tasks,
    private readonly data: DataCollector,
    private readonly isNameNodeUp: () => boolean,
  ) {}

  /** The note for an event, if it has one. Apply the event to `blocks` and `tasks` first. */
  describe(event: HowdahEvent): Line | undefined {
    const block = 'block' in event ? this.blocks.get(event.block) : undefined;
    const attempt = 'attempt' in event ? this.tasks.get(event.attempt) : undefined;
    const line = block
      ? this.ofBlock(event, block)
      : attempt
        ? this.ofAttempt(event, attempt)
        : this.ofCluster(event);
    return (
      line && {
        ...line,
        what: line.what.slice(0, 300),
        // The text of a student's keys and values is left as it is.
        why: (line.tone === 'job' && event.type === 'attempt.ended'
          ? line.why
          : this.withLabels(line.why)
        ).slice(0, 1000),
      }
    );
  }

  private ofCluster(event: HowdahEvent): Line | undefined {
    switch (event.type) {
      case 'file.closed':
        if (event.path !== INPUT) return undefined;
        return noteOf(
          'hdfs',
          'text.txt is in HDFS.',
          'Next the client stores the job’s code and its list of splits there too, for every TaskTracker to read.',
        );
      case 'datanode.disconnected':
        // Both ends of a connection report its loss.
        if (event.source !== 'namenode') return this.ofLostNameNode();
        return noteOf(
          'fault',
          `The NameNode has lost its connection to ${event.host}.`,
          `${sentence(event.reason)} It waits before it copies anything, since the node may soon be back.`,
        );
      case 'datanode.dead':
        return noteOf('fault', `The NameNode declares ${event.host} dead.`, event.reason);
      case 'datanode.reported':
        return noteOf(
          'recovery',
          `${event.host} reports ${count(event.replicas, 'replica')} to the NameNode.`,
        );
      case 'namenode.started':
        this.hasToldOfLostNameNode = false;
        return noteOf('recovery', 'The NameNode is back.', event.reason);
      case 'namenode.safe-mode':
        return noteOf(
          'hdfs',
          `The NameNode ${event.isOn ? 'enters' : 'leaves'} safe mode.`,
          event.reason,
        );
      case 'tasktracker.lost':
        return noteOf(
          'fault',
          `The JobTracker declares the TaskTracker on ${event.host} lost.`,
          event.reason,
        );
      case 'daemon.failed':
        return noteOf('fault', `${event.source} stops.`, event.reason);
      case 'job.resumed':
        return noteOf('recovery', 'The JobTracker restarts a job.', event.reason);
      case 'job.submitted': {
        const tasks = `${count(event.maps, 'map')} and ${count(event.reduces, 'reduce')}`;
        return this.tasks.jobs.get(event.job)!.isGuest
          ? noteOf(
              'guest',
              `A guest submits a job of ${count(event.maps, 'map')}.`,
              'It will take every map slot that the scheduler gives it.',
            )
          : noteOf(
              'job',
              `Your ${this.tasks.stage > 0 ? 'chain’s next job' : 'job'} reaches the JobTracker: ${tasks}.`,
              'TaskTrackers are given tasks in the answers to their heartbeats.',
            );
      }
      case 'job.state': {
        const job = this.tasks.jobs.get(event.job);
        if (!job?.isOver) return undefined;
        const whose = job.isGuest ? 'The guest’s job' : 'Your job';
        if (event.state !== 'SUCCEEDED')
          return noteOf('fault', `${whose} has failed.`, event.reason);
        const seconds = ((event.timeMs - job.submittedMs) / 1000).toFixed(1);
        return noteOf(
          job.isGuest ? 'guest' : 'recovery',
          `${whose} has succeeded, ${seconds} s after it was submitted.`,
          event.reason,
        );
      }
      default:
        return undefined;
    }
  }

  /** Every DataNode reports it, again and again. One note says it for all. */
  private ofLostNameNode(): Line | undefined {
    if (this.hasToldOfLostNameNode || this.isNameNodeUp()) return undefined;
    this.hasToldOfLostNameNode = true;
    return noteOf(
      'fault',
      'The DataNodes cannot reach the NameNode.',
      'They keep their replicas, and try again until it is back. Until then no file can be opened, and no block added.',
    );
  }

  private ofBlock(event: HowdahEvent, { id, label, partition }: Block): Line | undefined {
    switch (event.type) {
      case 'block.allocated': {
        const route = event.targets.map(({ host }) => host).join(' → ');
        if (partition !== undefined) return noteOf('hdfs', `Output ${label} is sent to ${route}.`);
        const reasons = event.targets.map(({ host, reason }) => `${host}: ${reason}.`);
        return noteOf('hdfs', `Block ${label} is sent to ${route}.`, reasons.join('\n'));
      }
      case 'pipeline.failed':
        return noteOf('fault', `The pipeline of ${label} breaks at ${event.host}.`, event.reason);
      case 'pipeline.opened':
        if (event.offset === 0) return undefined;
        return noteOf(
          'recovery',
          `${label} continues through ${event.hosts.join(' → ')}.`,
          `Everything after byte ${event.offset} is sent again, under a new generation stamp that marks the lost node’s copy as stale.`,
        );
      case 'block.read-failed':
        return noteOf('fault', `A read of ${label} from ${event.host} fails.`, event.reason);
      case 'replica.corrupt':
      case 'replica.stale':
        return noteOf(
          'fault',
          `${label} on ${event.host} is found to be ${event.type.split('.')[1]}.`,
          event.reason,
        );
      case 'replica.copy-ordered':
        this.copying.add(`${id} ${event.host}`);
        return noteOf(
          'recovery',
          `The NameNode tells ${event.host} to copy ${label} from ${event.from}.`,
          event.reason,
        );
      case 'replica.copy-failed':
        return noteOf('fault', `${event.host} could not copy ${label}.`, event.reason);
      case 'replica.stored':
        if (!this.copying.delete(`${id} ${event.host}`)) return undefined;
        return noteOf('recovery', `${event.host} has a good replica of ${label}.`);
      case 'replica.delete-ordered':
        return noteOf(
          'hdfs',
          `${event.host} is told to delete its replica of ${label}.`,
          event.reason,
        );
      default:
        return undefined;
    }
  }

  private ofAttempt(event: HowdahEvent, attempt: Attempt): Line | undefined {
    const { job, type, label, host } = attempt;
    const name = `${type === 'map' ? 'Map' : 'Reduce'} ${label}`;
    if (job.isGuest) return this.ofGuest(event, host);
    switch (event.type) {
      case 'attempt.assigned':
        return noteOf('job', `${name} starts on ${host}.`, event.reason);
      case 'attempt.ended':
        if (event.state !== 'SUCCEEDED') {
          const verb = event.state === 'FAILED' ? 'fails' : 'is killed';
          return noteOf('fault', `${name} ${verb} on ${host}.`, event.diagnostics);
        }
        return this.ofSuccess(name, attempt, this.data.callsOf(event.attempt));
      case 'shuffle.notified':
        if (this.shuffling.has(job)) return undefined;
        this.shuffling.add(job);
        return noteOf(
          'job',
          'The shuffle begins.',
          'The reduces learn where the maps ran. Each fetches its own partition, in its own colour here, from every map. All the pairs with one key are in the same partition.',
        );
      case 'shuffle.ended':
        return noteOf(
          'job',
          `${name} has its partition of every map.`,
          'It merges them, and calls reduce once for each key.',
        );
      case 'shuffle.failed':
        return noteOf(
          'fault',
          `${name} cannot fetch from ${this.tasks.get(event.from)?.label ?? 'a map'}.`,
          event.reason,
        );
      case 'map.output-lost':
      case 'reduce.outdated':
        return noteOf('recovery', `${name} must run again.`, event.reason);
      default:
        return undefined;
    }
  }

  private ofSuccess(name: string, { job, type, host }: Attempt, calls: readonly Call[]): Line {
    const lesson = type === 'map' ? explainMap(calls) : explainReduce(calls);
    if (type === 'reduce' || job.tasks.reduce === 0) {
      return noteOf('job', `${name} commits its part of the output.`, lesson);
    }
    const rest = `Its output stays on ${host}, sorted into ${count(job.tasks.reduce, 'partition')}.`;
    return noteOf('job', `${name} is done.`, `${lesson}\n${rest}`.trim());
  }

  /** The guest's maps get a note only if the user's are waiting, and then once for each wave. */
  private ofGuest(event: HowdahEvent, host: string): Line | undefined {
    if (event.type !== 'attempt.assigned' || event.timeMs < this.lastGuestNoteMs + WAVE_MS)
      return undefined;
    const yours = this.tasks.summary().find(({ isGuest }) => !isGuest)?.maps;
    if (!yours || yours.done + yours.running >= yours.all) return undefined;
    this.lastGuestNoteMs = event.timeMs;
    return noteOf('guest', `The guest gets the map slot of ${host}, while you wait.`, event.reason);
  }

  /** The first line of a run. */
  opening(): Line {
    const { sizeBytes, blockBytes } = this.layout;
    const blocks = count(Math.ceil(sizeBytes / blockBytes), 'block');
    return noteOf(
      'hdfs',
      `The client writes text.txt, in ${blocks}.`,
      'For each block it asks the NameNode for three DataNodes. Packets go down that pipeline, and acks come back up.',
    );
  }

  /** A daemon's reason, with labels such as `B0` and `M1` in place of ids. */
  withLabels(reason: string): string {
    return sentence(
      this.blocks
        .withLabels(reason)
        .replace(/\b(node\d):\d{5}/g, '$1')
        .replace(/^(pool|queue) (\w+)/i, '$1 “$2”')
        .replace(
          /(?:attempt|task)_\d+_\d+_([mr])_0*(\d+)(_\d+)?/g,
          (_, type: string, number) => `${type.toUpperCase()}${number}`,
        )
        .replace(/job_\d+_\d+/g, (id) =>
          this.tasks.jobs.get(id)?.isGuest ? 'the guest’s job' : 'your job',
        ),
    );
  }
}

/** With a capital, unless it opens with a host's name, and a full stop. */
function sentence(text: string): string {
  return text
    .replace(/^(?!node\d|map |reduce )./, (first) => first.toUpperCase())
    .replace(/^(.*[^.\n])$/, '$1.');
}
