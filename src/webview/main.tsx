import { render } from 'preact';
import './panel.css';

render(<p>Belay</p>, document.getElementById('root') as HTMLElement);
