import { render } from 'preact';
import '../ui/base.css';
import { TraceViewer, type TraceViewerProps } from './viewer/trace-viewer.js';
import './viewer/viewer.css';

const trace = JSON.parse(document.getElementById('trace')!.textContent) as TraceViewerProps;
render(<TraceViewer {...trace} />, document.getElementById('viewer')!);
