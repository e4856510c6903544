import { render } from 'preact';
import '../../../packages/web-ui/src/ui/base.css';
import { App } from './app.js';
import './page.css';
import './stage.css';

render(<App />, document.getElementById('playground')!);
