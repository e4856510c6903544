import { dequal } from 'dequal';
import { useEffect, useRef, useState } from 'preact/hooks';
import { loadWorkspace, saveWorkspace, type Workspace } from './workspace.js';

/** A student's work, which is saved at each change. */
export interface SavedWork {
  readonly workspace: Workspace;
  /** False if the browser refused to store it. */
  readonly isSaved: boolean;
  /** Changes the latest workspace, and returns the new one. */
  readonly update: (change: (old: Workspace) => Workspace) => Workspace;
}

/**
 * Keeps a workspace under the end of the page's address. All tabs show the same one, or an edit in
 * one would overwrite the work of another.
 * @param onReplaced - Is called when another tab's work has taken the place of this one's.
 */
export function useWorkspace(
  fragment: string,
  first: Workspace,
  onReplaced: () => void,
): SavedWork {
  const [state, setState] = useState({ workspace: first, isSaved: true });
  const latest = useRef(first);
  useEffect(() => {
    if (state.isSaved) return undefined;
    const askFirst = (event: Event): void => event.preventDefault();
    addEventListener('beforeunload', askFirst);
    return () => removeEventListener('beforeunload', askFirst);
  }, [state.isSaved]);
  useEffect(() => {
    // What the browser would not store is only here.
    if (!state.isSaved) return undefined;
    const follow = (): void => {
      const saved = loadWorkspace(fragment);
      // A stored workspace has no keys whose value is undefined.
      if (!saved || dequal(saved, JSON.parse(JSON.stringify(latest.current)))) return;
      setState({ workspace: (latest.current = saved), isSaved: true });
      onReplaced();
    };
    const done = new AbortController();
    addEventListener('storage', follow, { signal: done.signal });
    // A page that Back returns to has missed those events.
    addEventListener('pageshow', follow, { signal: done.signal });
    return () => done.abort();
  }, [state.isSaved]);
  function update(change: (old: Workspace) => Workspace): Workspace {
    const workspace = (latest.current = change(latest.current));
    setState({ workspace, isSaved: saveWorkspace(fragment, workspace) });
    return workspace;
  }
  return { ...state, update };
}
