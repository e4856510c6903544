import { describe, test } from 'vitest';
import { schedulerSuite, storageSuite, transportSuite } from '@howdah/conformance';
import shortestJobFirst from '../../examples/shortest-job-first/index.js';
import sqliteStorage from '../../examples/sqlite-storage/index.js';
import webSocketTransport from '../../examples/websocket-transport/index.js';

describe('the WebSocket transport', () =>
  transportSuite({ test, factory: webSocketTransport, quick: true }));
describe('the SQLite storage', () => storageSuite({ test, factory: sqliteStorage, quick: true }));
describe('the shortest-job-first scheduler', () =>
  schedulerSuite({ test, factory: shortestJobFirst, quick: true }));
