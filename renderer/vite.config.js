import react from '@vitejs/plugin-react';
import { defineConfig } from 'vite';

export default defineConfig({
  // Relative, since `runback web` serves the page below its token.
  base: './',
  plugins: [react()],
  build: {
    outDir: '../dist/renderer',
    emptyOutDir: true,
    target: 'chrome130',
    // The content policy allows no data: URLs.
    assetsInlineLimit: 0,
    // The page is read from disk, never over a network.
    chunkSizeWarningLimit: 2000,
  },
});
