/* The program that checks one job, so that whatever the job does ends with it. */
import { readFileSync } from 'node:fs';
import { isHowdahError } from '@howdah/contracts';
import { answerToParent, tell } from '@howdah/isolation';
import { examine } from './examine.js';
import type { CheckOrder, Finding } from './order.js';

async function main(orderFile: string): Promise<void> {
  answerToParent();
  const order = JSON.parse(readFileSync(orderFile, 'utf8')) as CheckOrder;
  const found = (finding: Finding): void => tell({ kind: 'finding', finding });
  try {
    for await (const finding of examine(order, (input) => tell({ kind: 'trial', input })))
      found(finding);
  } catch (error) {
    if (!isHowdahError(error)) throw error;
    found({ refusal: { code: error.code, message: error.message } });
  }
}

void main(JSON.parse(process.argv[2]!) as string);
