// Loaded into the main process before the app. Prints when the page, and then its first list item, were painted.
const { app } = require('electron');

// Left in, this file would pass for the app's folder, and that folder for a path to import.
process.argv.splice(process.argv.indexOf('-r'), 2);

const UNTIL_PAINTED = `Promise.all(['nav', '[role=option]'].map((selector) => new Promise((resolve) => {
  const look = () =>
    document.querySelector(selector) ? setTimeout(() => resolve(Date.now())) : requestAnimationFrame(look);
  requestAnimationFrame(look);
})))`;

app.once('web-contents-created', (_, page) => {
  page.once('dom-ready', async () => {
    console.log(JSON.stringify(await page.mainFrame.executeJavaScript(UNTIL_PAINTED)));
    app.quit();
  });
});
