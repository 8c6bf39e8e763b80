// Runs beside Jupyter's notebook page. It adds the bar at the top, saves after each change, makes the stop button
// stop, and shows the game with nothing around it. runtime.js is its other half, in the kernel's worker.

const SAVE_AFTER_MS = 150, STOP_WITHIN_MS = 3000, START_WITHIN_MS = 60000;
const STOP = '\x03';  // kernel.py takes this input for the stop button.
const RUN_AGAIN = 'Run your cells again from the top.';

const home = new URL('..', import.meta.url);
const path = new URLSearchParams(location.search).get('path');
const channel = `course ${Math.random()}`;
const worker = new BroadcastChannel(channel);

// JupyterLite may start the kernel at any time from now on, so the description is fetched before anything else runs.
const request = new XMLHttpRequest();
request.open('GET', new URL('site.json', import.meta.url), false);
request.setRequestHeader('Cache-Control', 'no-cache');
request.send();
const site = JSON.parse(request.responseText);
const lesson = site.notebooks[path] ?? {title: path, files: []};  // Work on a withdrawn lesson still opens.

// Under cross-origin isolation, JupyterLite talks to its kernel another way, in which a race can hang a cell.
Object.defineProperty(window, 'crossOriginIsolated', {value: false});

// The browser's cache may hold the notebook of an earlier version of the site, which would then pass for the newest.
const plainFetch = window.fetch;
window.fetch = (address, options) => {
  const isCourseFile = ['files/', 'api/contents/'].some(folder => `${address}`.startsWith(`${home}${folder}`));
  return plainFetch(address, isCourseFile ? {...options, cache: 'no-cache'} : options);
};

window.Worker = class extends Worker {
  constructor(address, options) {
    super(address, {...options, name: JSON.stringify({channel, path, files: lesson.files, pyodide: site.pyodide})});
  }
};

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

const button = (label, onclick, className = '') => element('button', {onclick, className}, label);
const homeLink = className => element('a', {href: `${home}index.html`, className}, '← Lessons');
const notice = element('div', {className: 'course-notice', role: 'alert'});
const saveState = element('span', {className: 'course-saved'});
let noticeTopic;

function tell(topic, text, ...buttons) {
  noticeTopic = topic;
  notice.replaceChildren(element('p', {}, text), ...buttons, button('Close', () => withdraw(topic)));
}

function withdraw(topic) {
  if (topic == noticeTopic) notice.replaceChildren();
}

const uncover = () => document.querySelector('.course-cover')?.remove();

function cover(text, ...buttons) {
  uncover();
  const message = element('p', {role: 'status'}, text);
  document.body.append(element('div', {className: 'course-cover'}, homeLink('course-back'), message, ...buttons));
}

async function until(find) {
  while (!find()) await new Promise(resolve => setTimeout(resolve, 50));
  return find();
}

/** A lesson's notebook in this browser's storage. It is stored only once a cell has changed. */
class Work {
  constructor(context) {
    this.context = context;
    this.versionKey = `course version ${home.pathname}${path}`;
    this.saving = Promise.resolve();
    this.storedCells = this.cells();
    context.model.contentChanged.connect(() => {
      this.timer ??= setTimeout(() => this.save(), SAVE_AFTER_MS);
    });
    document.addEventListener('visibilitychange', () => this.save());
    context.saveState.connect((_, state) => {
      if (state == 'completed') localStorage[this.versionKey] ??= lesson.version;
    });
    this.yieldToNewerTab();
    this.save();
  }

  cells() {
    return JSON.stringify(this.context.model.toJSON().cells.map(cell => [cell.source, cell.outputs]));
  }

  save() {
    clearTimeout(this.timer);
    this.timer = undefined;
    return this.saving = this.saving.then(async () => {
      const cells = this.cells();
      try {
        if (cells != this.storedCells && !this.hasYielded) {
          saveState.textContent = 'Saving…';
          await this.context.save();
          this.storedCells = cells;
        }
        // Jupyter marks a notebook as changed when its kernel starts, and would ask before leaving the page.
        this.context.model.dirty = this.cells() != this.storedCells;
        saveState.textContent = this.context.model.dirty ? 'Saving…' : 'Saved in this browser only';
      } catch {
        saveState.textContent = 'Not saved!';
        const download = button('Download now', () => this.download(), 'course-main');
        tell('save', 'This browser could not save your work. Download it, or it will be lost.', download);
      }
    });
  }

  // Two tabs would save over each other.
  yieldToNewerTab() {
    const tabs = new BroadcastChannel(this.versionKey);
    tabs.postMessage('opened');
    tabs.onmessage = () => {
      this.hasYielded = true;
      document.getElementById('main').inert = true;
      cover('This lesson is now open in another tab.', button('Work here instead', () => location.reload()));
    };
  }

  // nbgrader tells notebooks apart by name, and JupyterLite's own download puts the folder in front.
  download(suffix = '') {
    const notebook = this.context.model.toJSON();
    notebook.metadata.course_site = {path, version: localStorage[this.versionKey] ?? lesson.version};  // For `open`.
    const text = JSON.stringify(notebook, null, 1);
    const href = URL.createObjectURL(new Blob([text], {type: 'application/x-ipynb+json'}));
    element('a', {href, download: path.split('/').at(-1).replace(/\.ipynb$/, `${suffix}$&`)}).click();
  }

  // A page cannot tell whether a download was saved, so the student says so before any work is erased.
  async offerToReplace(question, label, replace) {
    const confirm = button(label, async () => {
      this.hasYielded = true;
      try {
        await replace(jupyterapp.serviceManager.contents);
      } catch {
        this.hasYielded = false;
        return tell('replace', 'This browser could not do that. Your work is as it was.');
      }
      this.context.model.dirty = false;
      location.reload();
    }, 'course-main');
    await this.save();
    if (!(this.versionKey in localStorage || this.context.model.dirty)) return tell('replace', question, confirm);
    const keep = button('Download my work', () => {
      this.download(' (old)');
      tell('replace', `Check that the file is in your downloads. ${question}`, confirm);
    }, 'course-main');
    tell('replace', 'This will erase the work that is here. First download it, so that you keep a copy.', keep);
  }

  startAgain() {
    this.offerToReplace('Start this lesson again, with none of your work in it?', 'Yes, start again', async contents => {
      await contents.delete(path);
      delete localStorage[this.versionKey];
    });
  }

  async open(file) {
    const content = await file.text().then(JSON.parse).catch(() => null);
    const isCell = cell => cell?.cell_type && cell.metadata && cell.source != null;
    if (content?.nbformat != 4 || !Array.isArray(content.cells) || !content.cells.every(isCell)) {
      return tell('replace', `${file.name} is not a notebook. Choose a file that ends in .ipynb.`);
    }
    content.metadata = {...content.metadata, kernelspec: this.context.model.getMetadata('kernelspec')};
    for (const cell of content.cells) delete cell.metadata.trusted;  // A file's outputs may hold anyone's scripts.
    const {path: origin = path, version = lesson.version} = content.metadata.course_site ?? {};
    if (origin != path) return tell('replace', `${file.name} is from another lesson. Go there, and open it again.`);
    this.offerToReplace(`Go on with ${file.name} as ${lesson.title}?`, 'Yes, open it', async contents => {
      await contents.save(path, {type: 'notebook', format: 'json', content});
      localStorage[this.versionKey] = version;
    });
  }

  greet() {
    const version = localStorage[this.versionKey];
    if (version && lesson.version && version != lesson.version) {
      const text = 'Your teacher has changed this lesson. You still have the earlier one, with all your work.';
      const hasNewData = version.split(' ')[1] != lesson.version.split(' ')[1];
      const warning = 'But its files have changed too, so a check may call a right answer wrong until you get the new one.';
      tell('changed', `${text} ${hasNewData ? warning : RUN_AGAIN}`, button('Get the new one', () => this.startAgain()));
    } else if (version) {
      tell('greeting', `Your work is back, but Python has started afresh. ${RUN_AGAIN}`);
    } else {
      tell('start', 'Python is starting. You can begin to read.');
    }
  }
}

function addBar(work) {
  const chooser = element('input', {type: 'file', accept: '.ipynb', hidden: true});
  chooser.onchange = () => work.open(chooser.files[0]).then(() => chooser.value = '');
  const back = homeLink('');
  back.onclick = event => {
    event.preventDefault();
    work.save().then(() => location.assign(back.href));
  };
  document.body.prepend(element('nav', {className: 'course-bar'},
    back, element('b', {}, lesson.title), saveState, chooser,
    ...lesson.version ? [button('Start again', () => work.startAgain())] : [],
    button('Open a file', () => chooser.click()),
    button('Download', () => work.download(), 'course-main'),
  ));
  jupyterapp.commands.addCommand('docmanager:download', {label: 'Download', execute: () => work.download()});
}

// Jupyter opens a text cell's editor at a double click, but can leave the keys as shortcuts, of which DD deletes it.
function focusTextOnDoubleClick(notebook) {
  notebook.node.addEventListener('dblclick', event => {
    if (!event.target.closest('.jp-MarkdownCell')) return;
    const cell = notebook.activeCell;
    until(() => cell.editor?.host.offsetParent).then(() => cell == notebook.activeCell && cell.editor.focus());
  }, {capture: true});
}

// JupyterLite's own stop button only cancels the cells that are waiting for their turn.
function mendStopButton(session) {
  let stopToken, question, lateTimer;
  const hideInputBox = () => {
    for (const box of document.querySelectorAll('.jp-OutputArea-stdin-item')) box.style.display = 'none';
  };
  const settle = () => {
    clearTimeout(lateTimer);
    withdraw('stop');
  };
  worker.addEventListener('message', ({data}) => {
    stopToken = data.stopToken;
    if (!stopToken) settle();
  });
  const restart = async () => {
    settle();
    await session.restartKernel();
    tell('greeting', `Python has started afresh, and your work is kept. ${RUN_AGAIN}`);
  };
  const attach = kernel => {
    const cancelWaitingCells = kernel.interrupt.bind(kernel);
    kernel.anyMessage.connect((_, {msg}) => {
      if (msg.header.msg_type == 'execute_request') withdraw('greeting');
      if (msg.header.msg_type == 'input_request') question = msg.header;
      if (msg.header.msg_type == 'input_reply') {
        question = undefined;
        worker.postMessage({typed: msg.content.value});
      }
    });
    kernel.statusChanged.connect((_, status) => {
      if (status == 'restarting') {
        question = stopToken = undefined;
        hideInputBox();
      }
      if (status == 'idle' && !stopToken) settle();
    });
    kernel.interrupt = async () => {
      if (question) {
        hideInputBox();
        kernel.sendInputReply({status: 'ok', value: STOP}, question);
      } else if (stopToken) {
        URL.revokeObjectURL(stopToken);
      }
      clearTimeout(lateTimer);
      if (stopToken || kernel.status == 'busy') {
        const text = 'Python has not stopped. A restart always stops it, and keeps all that you wrote.';
        lateTimer = setTimeout(tell, STOP_WITHIN_MS, 'stop', text, button('Restart Python', restart, 'course-main'));
      }
      await cancelWaitingCells();
    };
  };
  attach(session.session.kernel);
  session.kernelChanged.connect((_, {newValue}) => newValue && attach(newValue));
}

function reportStartingProblem(cause) {
  const text = `${cause} Check your connection, and try again. If this stays, tell your teacher.`;
  const again = button('Try again', () => location.reload());
  lesson.isGame ? cover(text, again) : tell('start', text, again);
}

async function pythonStarted(session) {
  const slowTimer = setTimeout(reportStartingProblem, START_WITHIN_MS, 'Python is slow to start.');
  await session.ready;
  await session.session.kernel.info;
  clearTimeout(slowTimer);
  withdraw('start');
}

async function play(panel) {
  const {model} = panel.context;
  model.stateChanged.connect(() => model.dirty = false);
  panel.context.save = async () => {};  // So that everyone has the newest game.
  await pythonStarted(panel.sessionContext);
  const hasRun = await jupyterapp.commands.execute('notebook:run-all-cells');
  if (!hasRun) return reportStartingProblem('The game did not start.');
  uncover();
  panel.node.querySelector('.jp-WindowedPanel-outer').prepend(homeLink('course-back'));
  const box = await until(() => document.querySelector('.bc-box'));
  if (matchMedia('(pointer: fine)').matches) box.focus({preventScroll: true});
}

async function teach(panel) {
  const work = new Work(panel.context);
  await panel.sessionContext.ready;  // Until then, Jupyter skips a cell that is run, and says nothing.
  if (!work.hasYielded) uncover();
  addBar(work);
  mendStopButton(panel.sessionContext);
  focusTextOnDoubleClick(panel.content);
  if (!noticeTopic) work.greet();
  await pythonStarted(panel.sessionContext);
}

if (!path) location.replace(`${home}index.html`);
worker.addEventListener('message', ({data}) => data.failure && reportStartingProblem('Python could not be loaded.'));
document.body.classList.add(lesson.isGame ? 'course-game' : 'course-lesson');
document.body.append(notice);
cover(lesson.isGame ? 'The game is loading…' : 'The lesson is opening…');
const panel = await until(() => window.jupyterapp?.shell.currentWidget);
await panel.context.ready;
document.title = lesson.title;
await (lesson.isGame ? play : teach)(panel);
