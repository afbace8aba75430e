import { QueryClientProvider } from '@tanstack/preact-query';
import { render } from 'preact';
import { hasToken, takeToken } from './address.js';
import { App } from './app.js';
import { queries } from './server.js';

takeToken();
// The address of a new launch on the same port differs only in its fragment, which loads no page.
addEventListener('hashchange', () => hasToken() && location.reload());

render(
  <QueryClientProvider client={queries}>
    <App />
  </QueryClientProvider>,
  document.body,
);
