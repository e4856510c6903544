import { createContext } from 'preact';

/** What the charts call some blocks, by the number in `blk_<number>`. By default there are none. */
export const BlockLabels = createContext<ReadonlyMap<number, string>>(new Map());
