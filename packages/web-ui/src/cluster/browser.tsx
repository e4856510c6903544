/// <reference lib="dom" />
/// <reference lib="dom.iterable" />
import { render } from 'preact';
import '../ui/base.css';
import './cluster.css';
import { App } from './app/app.js';

render(<App />, document.body);
