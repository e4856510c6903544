import type { TaskType } from '@howdah/contracts';
import type { ClusterReport } from '@howdah/hdfs-core';
import type { TrackerInfo } from '@howdah/mr-core';
import type { JSX } from 'preact';
import { useContext } from 'preact/hooks';
import { count, countOf, dateTime, size } from '../app/format.js';
import { Live, useQuery } from '../app/live.js';
import { hrefOf } from '../app/route.js';
import { QueryView, Bar, Facts, Name, Title, type Tone } from '../app/widgets.js';
import { JobTable } from './jobs.js';

const JOBS_SHOWN = 5;
const NOTES_SHOWN = 15;

/** The health of both halves of the cluster, its latest jobs, and what has just happened. */
export function OverviewPage(): JSX.Element {
  return (
    <>
      <Title>Overview</Title>
      <div class="cards">
        <section class="panel" aria-label="HDFS">
          <h2>HDFS</h2>
          <QueryView result={useQuery('health', {})}>{(report) => <Hdfs {...report} />}</QueryView>
        </section>
        <section class="panel" aria-label="MapReduce">
          <h2>MapReduce</h2>
          <QueryView result={useQuery('trackers', {})}>
            {(all) => <MapReduce trackers={all} />}
          </QueryView>
        </section>
      </div>
      <h2>Latest jobs</h2>
      <QueryView result={useQuery('jobs', {})}>
        {({ rows }) => <JobTable jobs={rows.slice(0, JOBS_SHOWN)} />}
      </QueryView>
      <h2>Activity</h2>
      <Activity />
    </>
  );
}

/** A job's own files ask for ten replicas, and on a smaller cluster that is normal. */
function blocksNeedingReplicas({
  underReplicatedBlocks,
  blocksOnEveryNode,
}: ClusterReport): number {
  return underReplicatedBlocks - blocksOnEveryNode;
}

/** The most serious problem of HDFS, in a few words. */
function healthOf(report: ClusterReport): readonly [string, Tone] {
  const { safeMode, missingBlocks, blocksWithCorruptReplicas } = report;
  const underReplicated = blocksNeedingReplicas(report);
  const dead = report.dataNodes.filter(({ isAlive }) => !isAlive).length;
  const absent = report.dataNodes.filter(({ absence }) => absence).length;
  // While the DataNodes are still reporting, a block that seems to be missing may not be.
  if (safeMode.isOn) return [`In safe mode, so nothing can be changed. ${safeMode.reason}`, 'warn'];
  if (missingBlocks > 0) return [`${countOf(missingBlocks, 'block')} missing`, 'bad'];
  if (dead === report.dataNodes.length) return ['No DataNode is alive', 'bad'];
  if (underReplicated > 0) return [`${countOf(underReplicated, 'block')} under-replicated`, 'warn'];
  if (blocksWithCorruptReplicas > 0) return ['Some replicas are corrupt', 'warn'];
  if (dead > 0)
    return [`${countOf(dead, 'DataNode')} dead, but every block has its replicas`, 'warn'];
  return absent > 0 ? [`${countOf(absent, 'DataNode')} disconnected`, 'warn'] : ['Healthy', 'good'];
}

function Hdfs(report: ClusterReport): JSX.Element {
  const { usedBytes, freeBytes, capacityBytes, dataNodes } = report;
  const [health, tone] = healthOf(report);
  const live = dataNodes.filter(({ isAlive }) => isAlive).length;
  const problemCount = (blocks: number, color: Tone): JSX.Element => (
    <span class={blocks > 0 ? color : undefined}>{count(blocks)}</span>
  );
  return (
    <>
      <p class={`health ${tone}`} role="status">
        {health}
      </p>
      <Bar label="Space used" part={usedBytes} whole={usedBytes + freeBytes}>
        {size(usedBytes)} used, {size(freeBytes)} free
      </Bar>
      <Facts
        of={{
          DataNodes: (
            <a href={hrefOf('nodes')}>
              {live} live, {dataNodes.length - live} dead
            </a>
          ),
          Capacity: size(capacityBytes),
          Files: count(report.files),
          Directories: count(report.directories),
          Blocks: count(report.blocks),
          'Under-replicated': problemCount(
            report.underReplicatedBlocks,
            blocksNeedingReplicas(report) > 0 ? 'warn' : undefined,
          ),
          'Partly corrupt': problemCount(report.blocksWithCorruptReplicas, 'warn'),
          Missing: problemCount(report.missingBlocks, 'bad'),
        }}
      />
      {report.blocksOnEveryNode > 0 && (
        <small>
          {count(report.blocksOnEveryNode)} of the under-replicated are on every DataNode already.
        </small>
      )}
    </>
  );
}

/** The slots of one type on the trackers that get tasks. */
export function slotsOf(
  trackers: readonly TrackerInfo[],
  type: TaskType,
): { busy: number; total: number } {
  const slots = trackers
    .filter(({ isBlacklisted }) => !isBlacklisted)
    .map(({ slots }) => slots[type]);
  const total = slots.reduce((sum, { total }) => sum + total, 0);
  return { total, busy: slots.reduce((sum, { free }) => sum - free, total) };
}

function MapReduce({ trackers }: { readonly trackers: readonly TrackerInfo[] }): JSX.Element {
  const blacklisted = trackers.filter(({ isBlacklisted }) => isBlacklisted).length;
  const isStuck = blacklisted === trackers.length;
  const isBusy = slotsOf(trackers, 'map').busy + slotsOf(trackers, 'reduce').busy > 0;
  return (
    <>
      <p class={`health ${isStuck ? 'bad' : 'good'}`} role="status">
        {isStuck ? 'No TaskTracker can take tasks' : isBusy ? 'Running tasks' : 'Ready for jobs'}
      </p>
      {(['map', 'reduce'] as const).map((type) => {
        const { busy, total } = slotsOf(trackers, type);
        return (
          <Bar key={type} label={`Busy ${type} slots`} kind={type} part={busy} whole={total}>
            {busy} of {countOf(total, `${type} slot`)} busy
          </Bar>
        );
      })}
      <Facts
        of={{
          TaskTrackers: <a href={hrefOf('nodes')}>{trackers.length} live</a>,
          Blacklisted: count(blacklisted),
          Racks: count(new Set(trackers.map(({ rack }) => rack)).size),
        }}
      />
    </>
  );
}

function Activity(): JSX.Element {
  const { namenode, jobtracker } = useContext(Live).update;
  const notes = [...(namenode?.notes ?? []), ...(jobtracker?.notes ?? [])];
  const latest = notes
    .sort((a, b) => a.timeMs - b.timeMs)
    .slice(-NOTES_SHOWN)
    .reverse();
  if (latest.length === 0) return <p class="empty">Nothing has happened recently.</p>;
  return (
    <ol class="activity" aria-label="Activity">
      {latest.map(({ timeMs, text, tone }) => (
        <li key={`${timeMs} ${text}`}>
          <time class="faint" title={dateTime(timeMs)}>
            {dateTime(timeMs).slice(-8)}
          </time>
          <span class={tone}>
            <Name>{text}</Name>
          </span>
        </li>
      ))}
    </ol>
  );
}
