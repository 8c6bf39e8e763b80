// Runs in the kernel's worker, where JupyterLite takes it for Pyodide. It loads the real one, and adds the lesson's
// files, the packages that the site carries, and the link to the page that kernel.py uses.

const SIGINT = 2, SIGALRM = 14, POLL_MS = 200;
const STARTUP_FILE = '/home/pyodide/.ipython/profile_default/startup/course.py';
const {channel, path, files, pyodide: source} = JSON.parse(self.name);  // course.js names the worker so.
const page = new BroadcastChannel(channel);

async function bytes(address) {
  const reply = await fetch(new URL(address, import.meta.url), {cache: 'no-cache'});
  if (!reply.ok) throw new Error(`${reply.url}: ${reply.status}`);
  return new Uint8Array(await reply.arrayBuffer());
}

// A busy worker gets no messages, and shared memory needs headers that a plain server does not send. So each cell
// gives the page a blob's URL, the stop button revokes it, and the worker notices that it can no longer be read.
let stopToken, nextPoll = 0, alarmAt = 0, alarmEvery = 0;

function watchForStop(isWatching) {
  if (stopToken) URL.revokeObjectURL(stopToken);
  stopToken = isWatching ? URL.createObjectURL(new Blob()) : undefined;
  nextPoll = Date.now() + POLL_MS;
  page.postMessage({stopToken});
}

function isRevoked(address) {
  const request = new XMLHttpRequest();
  try {
    request.open('GET', address, false);
    request.send();
    return request.status != 200;
  } catch {
    return true;
  }
}

function pendingSignal() {
  const now = Date.now();
  if (stopToken && now >= nextPoll) {
    nextPoll = now + POLL_MS;
    if (isRevoked(stopToken)) {
      watchForStop(true);
      return SIGINT;
    }
  }
  if (!alarmAt || now < alarmAt) return 0;
  alarmAt = alarmEvery && now + alarmEvery;
  return SIGALRM;
}

// Returns the seconds that were left of the previous alarm.
function setAlarm(seconds, interval) {
  const left = alarmAt && Math.max(alarmAt - Date.now(), 1) / 1000;
  [alarmAt, alarmEvery] = [seconds && Date.now() + seconds * 1000, interval * 1000];
  return left;
}

// Has Jupyter show its input box. course.js passes on what is typed there.
function ask(prompt, parentHeader) {
  postMessage({_kernelMessage: {type: 'input_request', content: {prompt, password: false}, parentHeader}});
  return new Promise(resolve => page.onmessage = ({data}) => resolve(data.typed));
}

async function load(options) {
  const indexURL = new URL(source, import.meta.url).href;
  const downloads = Promise.all([
    bytes('packages.zip'),
    bytes('kernel.py'),
    ...files.map(file => bytes(`../files/${file.split('/').map(encodeURIComponent).join('/')}`)),
  ]);
  const pyodide = await (await import(`${indexURL}pyodide.mjs`)).loadPyodide({...options, indexURL});
  const [packages, kernel, ...data] = await downloads;
  const {FS, PATH} = pyodide;
  const write = (file, content) => {
    FS.mkdirTree(PATH.dirname(file));
    FS.writeFile(file, content);
  };
  const sitePackages = pyodide.runPython('import site; site.getsitepackages()[0]');
  pyodide.unpackArchive(packages, 'zip', {extractDir: sitePackages});
  write(`${sitePackages}/_course_kernel.py`, kernel);
  write(STARTUP_FILE, '__import__("_course_kernel").start(get_ipython())');

  // JupyterLite's own drive needs HTTPS, and rewrites JSON and text that is not UTF-8. So the files are kept in memory.
  const folder = PATH.dirname(`/drive/${path}`);
  FS.mkdirTree(folder);
  files.forEach((file, index) => write(`/drive/${file}`, data[index]));
  FS.mount = () => {};

  // Python reads this every few instructions, expecting shared memory.
  pyodide.setInterruptBuffer({get 0() { return pendingSignal(); }, set 0(_) {}});
  pyodide.registerJsModule('_course_page', {folder, watchForStop, setAlarm, ask});
  return pyodide;
}

export const loadPyodide = options => load(options).catch(error => {
  page.postMessage({failure: `${error}`});
  throw error;
});
