/* The program that checks one job, so that whatever the job does ends with it. */
import { readFileSync } from 'node:fs';
import { isHowdahError } from '@howdah/contracts';
import { startHealthReports, sendToParent } from '@howdah/isolation';
import { runChecks } from './run-checks.js';
import type { CheckRequest, CheckMessage } from './protocol.js';

async function main(requestFile: string): Promise<void> {
  startHealthReports();
  const request = JSON.parse(readFileSync(requestFile, 'utf8')) as CheckRequest;
  const send = (finding: CheckMessage): void => sendToParent({ kind: 'finding', finding });
  try {
    for await (const finding of runChecks(request, (input) =>
      sendToParent({ kind: 'trial', input }),
    ))
      send(finding);
  } catch (error) {
    if (!isHowdahError(error)) throw error;
    send({ requestError: { code: error.code, message: error.message } });
  }
}

void main(JSON.parse(process.argv[2]!) as string);
