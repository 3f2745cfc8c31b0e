import './engine/no-eval.ts';
import './ui/tokens.css';
import './ui/base.css';
import './ui/parts.css';
import { QueryClientProvider } from '@tanstack/react-query';
import { createRoot } from 'react-dom/client';
import { queryClient } from './engine/client.ts';
import { watchLibrary } from './engine/library-state.ts';
import { App } from './frame/app.tsx';
import { warmFonts } from './ui/warm-fonts.ts';

watchLibrary();
warmFonts();

const root = document.getElementById('root');
if (root) {
  createRoot(root).render(
    <QueryClientProvider client={queryClient}>
      <App />
    </QueryClientProvider>,
  );
}
