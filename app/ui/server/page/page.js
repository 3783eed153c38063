// Shows the window that Tandem draws, and sends it the user's input. ../protocol.hpp describes the
// messages.

/**
 * @typedef {object} Update New parts of the picture, with one file for each region.
 * @property {"update"} type
 * @property {number} number
 * @property {number} width
 * @property {number} height
 * @property {[number, number, number, number][]} regions
 * @property {boolean} exact Whether the picture is without loss once these are drawn.
 * @property {number} divisor What the size of a moving picture is divided by.
 *
 * @typedef {{type: "download", number: number, name: string, last: boolean}} Download
 * @typedef {"title" | "cursor" | "role" | "clipboard" | "fullscreen" | "problem" | "pong" | "refused" | "quit"} TextType
 * @typedef {{type: TextType, text: string}} TextMessage
 */

/** @param {string} id */
function element(id) {
  const found = document.getElementById(id);
  if (!found) throw new Error(`The page has no #${id}.`);
  return found;
}

const canvas = /** @type {HTMLCanvasElement} */ (element("picture"));
const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d", { alpha: false }));

// What the page tells the user

/**
 * Every state but "live" covers the picture with a message.
 * @param {"waiting" | "live" | "retrying" | "ended"} state
 */
function setState(state, headline = "", explanation = "") {
  document.body.dataset.state = state;
  if (state === "live") return;
  element("headline").textContent = headline;
  element("explanation").textContent = explanation;
}

/** @type {Map<string, {node: HTMLElement, timer?: number}>} */
const notes = new Map();

/**
 * Shows a line in the corner, in place of the last one on the same topic.
 * @param {string} topic
 * @param {string} text
 */
function showNote(topic, text, { warning = false, seconds = 4 } = {}) {
  const note = notes.get(topic) ?? {
    node: element("notes").appendChild(document.createElement("div")),
  };
  notes.set(topic, note);
  if (note.node.textContent !== text) note.node.textContent = text;
  note.node.classList.toggle("warning", warning);
  clearTimeout(note.timer);
  if (Number.isFinite(seconds)) note.timer = setTimeout(() => removeNote(topic), 1000 * seconds);
}

/** @param {string} topic */
function removeNote(topic) {
  clearTimeout(notes.get(topic)?.timer);
  notes.get(topic)?.node.remove();
  notes.delete(topic);
}

// The connection

/** One WebSocket, and all that is forgotten when it closes. */
class Connection {
  /** @type {{header: Update | Download, files: Blob[]} | undefined} */
  arriving;
  /** Pictures are decoded together, but drawn and acknowledged in order. */
  work = Promise.resolve();
  /** @type {Blob[]} */
  downloaded = [];
  /** @type {number | undefined} */
  watchdog;
  /** Says why Tandem has closed the connection, if it has. */
  refusal = "";

  constructor() {
    // The address is relative, so that it holds through a forwarded port or a proxy's folder.
    const address = new URL(`stream${location.search}`, location.href);
    address.protocol = address.protocol.replace("http", "ws");
    this.socket = new WebSocket(address);
    this.socket.binaryType = "arraybuffer";
    this.socket.onopen = () => this.opened();
    this.socket.onmessage = (event) => this.receive(event.data);
    this.socket.onclose = () => this.lose();
    this.watchdog = setTimeout(() => this.lose(), 20_000);
  }

  opened() {
    this.heard();
    if (document.body.dataset.state === "waiting") {
      setState("waiting", "Connected", "Tandem is drawing the first picture.");
    }
    sendLayout();
  }

  /** @param {object | ArrayBuffer} message */
  send(message) {
    if (this.socket.readyState !== WebSocket.OPEN) return;
    this.socket.send(message instanceof ArrayBuffer ? message : JSON.stringify(message));
  }

  /** Tandem is silent while nothing changes, so only a question tells that from a dead link. */
  expectAnswer() {
    this.watchdog ??= setTimeout(() => {
      this.send({ type: "ping" });
      this.watchdog = setTimeout(() => {
        showNote("silence", "Tandem is not answering", { warning: true, seconds: Infinity });
        this.watchdog = setTimeout(() => this.lose(), 10_000);
      }, 2000);
    }, 2000);
  }

  heard() {
    clearTimeout(this.watchdog);
    this.watchdog = undefined;
    removeNote("silence");
  }

  /** @param {string | ArrayBuffer} data */
  receive(data) {
    this.heard();
    if (typeof data === "string") {
      /** @type {Update | Download | TextMessage} */
      const message = JSON.parse(data);
      if (message.type !== "update" && message.type !== "download") {
        this.obey(message);
        return;
      }
      this.arriving = { header: message, files: [] };
    } else {
      this.arriving?.files.push(new Blob([data]));
    }
    if (!this.arriving) return;

    const { header, files } = this.arriving;
    const complete = files.length === (header.type === "update" ? header.regions.length : 1);
    if (!complete || (header.type === "update" && !header.exact)) this.expectAnswer();
    if (!complete) return;
    this.arriving = undefined;
    this.take(header, files);
  }

  /**
   * @param {Update | Download} header
   * @param {Blob[]} files
   */
  take(header, files) {
    const arrival = performance.now();
    const decode = (/** @type {Blob} */ file) =>
      createImageBitmap(file, { colorSpaceConversion: "none" });
    const decoded = Promise.all(header.type === "update" ? files.map(decode) : []);
    this.work = Promise.all([decoded, this.work])
      .then(([pictures]) => {
        if (connection !== this) return;
        if (header.type === "update") draw(header, pictures);
        else this.save(header, files);
        this.send({
          type: "ack",
          number: header.number,
          milliseconds: performance.now() - arrival,
        });
      })
      .catch(() => this.lose());
  }

  /**
   * @param {Download} download
   * @param {Blob[]} parts
   */
  save({ name, last }, parts) {
    this.downloaded.push(...parts);
    showNote("download", `${last ? "Downloaded" : "Downloading"} ${name}`);
    if (!last) return;
    const link = document.createElement("a");
    link.download = name;
    link.href = URL.createObjectURL(new Blob(this.downloaded.splice(0)));
    link.click();
    setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
  }

  /** @param {TextMessage} message */
  obey({ type, text }) {
    switch (type) {
      case "title":
        document.title = text;
        break;
      case "cursor":
        canvas.style.cursor = text;
        break;
      case "role":
        if (text === "leader") removeNote("role");
        else showNote("role", "Another tab is in use. Click to take over.", { seconds: Infinity });
        break;
      case "clipboard":
        copy(text);
        break;
      case "fullscreen":
        toggleFullScreen();
        break;
      case "problem":
        showNote("upload", text, { warning: true, seconds: 10 });
        break;
      case "refused":
        this.refusal = text;
        this.lose();
        break;
      case "quit":
        this.close();
        setState(
          "ended",
          "Tandem has quit",
          "Start it again, and open the new address that it prints.",
        );
        break;
    }
  }

  close() {
    this.heard();
    this.socket.onopen = this.socket.onmessage = this.socket.onclose = null;
    this.socket.close();
    connection = undefined;
    held.clear();
    for (const topic of notes.keys()) removeNote(topic);
  }

  lose() {
    if (connection !== this) return;
    this.close();
    reconnectSoon(this.refusal);
  }
}

/** @type {Connection | undefined} */
let connection;
/** Counts the attempts since the last picture. */
let failures = 0;
/** @type {number | undefined} */
let retryTimer;

function connect() {
  clearTimeout(retryTimer);
  connection ??= new Connection();
}

/** @param {string} refusal */
async function reconnectSoon(refusal) {
  const advice =
    failures < 3
      ? "The scene waits for you, with its state."
      : "Check that Tandem and your ssh tunnel are running.";
  setState(
    "retrying",
    refusal ? "Waiting to connect" : "Reconnecting",
    refusal || `The connection was lost.\n${advice}`,
  );
  retryTimer = setTimeout(connect, Math.min(250 * 2 ** failures++, 3000));

  // A WebSocket does not tell why it failed, but a request for the page does.
  const response = await fetch(location.href, { method: "HEAD" }).catch(() => undefined);
  if (response?.status !== 403) return;
  connection?.close();
  clearTimeout(retryTimer);
  setState(
    "ended",
    "This address has expired",
    "Another run of Tandem is on this port. Open the address that it printed.",
  );
}

/** @param {object} message */
function sendInput(message) {
  if (connection?.socket.readyState !== WebSocket.OPEN) return;
  connection.send(message);
  connection.expectAnswer();
}

// The picture

/** This is the page's size in the screen's own pixels. */
let size = { width: 0, height: 0 };
let toldOfSlowLink = false;

function sendLayout() {
  if (size.width === 0) return;
  const visible = document.visibilityState === "visible";
  connection?.send({ type: "layout", ...size, pixelRatio: devicePixelRatio, visible });
}

/** A picture of the page's own size covers it pixel for pixel, and any other keeps its shape. */
function fit() {
  canvas.classList.toggle("fitted", canvas.width === size.width && canvas.height === size.height);
}

/**
 * @param {Update} update
 * @param {ImageBitmap[]} pictures
 */
function draw({ width, height, regions, exact, divisor }, pictures) {
  if (regions.length === 0) return; // It only measures the link.
  if (canvas.width !== width || canvas.height !== height) {
    Object.assign(canvas, { width, height });
    fit();
  }
  pictures.forEach((picture, index) => {
    context.drawImage(picture, ...regions[index]);
    picture.close();
  });

  if (failures > 0) showNote("link", "Connected again", { seconds: 2 });
  if (divisor > 1 && !exact && !toldOfSlowLink) {
    toldOfSlowLink = true;
    showNote("speed", "The link is slow, so the picture is softer while it moves", {
      warning: true,
      seconds: 8,
    });
  }
  failures = 0;
  if (document.body.dataset.state !== "live") setState("live");
}

const observer = new ResizeObserver(([entry]) => {
  const box = entry.devicePixelContentBoxSize?.[0];
  size = {
    width: box?.inlineSize ?? Math.round(entry.contentRect.width * devicePixelRatio),
    height: box?.blockSize ?? Math.round(entry.contentRect.height * devicePixelRatio),
  };
  fit();
  sendLayout();
});
try {
  observer.observe(canvas, { box: "device-pixel-content-box" });
} catch {
  observer.observe(canvas); // Safari has no such box.
}

/** Zooming changes the pixel ratio, and may leave the size as it is. */
function watchPixelRatio() {
  const query = matchMedia(`(resolution: ${devicePixelRatio}dppx)`);
  query.addEventListener("change", sendLayout, { once: true });
  query.addEventListener("change", watchPixelRatio, { once: true });
}
watchPixelRatio();
document.addEventListener("visibilitychange", sendLayout);

async function toggleFullScreen() {
  try {
    if (document.fullscreenElement) await document.exitFullscreen();
    else await document.documentElement.requestFullscreen();
  } catch {
    showNote("full screen", "The browser refused full screen. Press F11.", { warning: true });
  }
}

// The keyboard

/** Holds Dear ImGui's names for keys, where they differ from KeyboardEvent.code. */
const keyNames = new Map(
  Object.entries({
    ArrowLeft: "LeftArrow",
    ArrowRight: "RightArrow",
    ArrowUp: "UpArrow",
    ArrowDown: "DownArrow",
    Backquote: "GraveAccent",
    BracketLeft: "LeftBracket",
    BracketRight: "RightBracket",
    Quote: "Apostrophe",
  }),
);

/**
 * Holds the name under which each key that is down was sent.
 * @type {Map<string, string>}
 */
const held = new Map();

/** @param {KeyboardEvent} event */
function keyName({ key, code }) {
  // A letter is the one that is printed on the key, whatever the keyboard's layout.
  if (/^[a-z]$/i.test(key)) return key.toUpperCase();
  return keyNames.get(code) ?? code.replace(/^(Key|Digit)/, "").replace("Numpad", "Keypad");
}

/**
 * @param {string} id
 * @param {string} name
 * @param {boolean} down
 */
function setKey(id, name, down) {
  if (held.has(id) === down) return;
  sendInput({ type: "key", name: held.get(id) ?? name, down });
  if (down) held.set(id, name);
  else held.delete(id);
}

/**
 * Every event says which modifiers are down, even if they were pressed over another window.
 * @param {KeyboardEvent | MouseEvent} event
 */
function sendModifiers(event) {
  const altGraph = event.getModifierState("AltGraph");
  setKey("control", "LeftCtrl", (event.ctrlKey || event.metaKey) && !altGraph);
  setKey("shift", "LeftShift", event.shiftKey);
  setKey("alt", "LeftAlt", event.altKey && !altGraph);
}

/**
 * The browser keeps its own shortcuts, apart from those that edit text.
 * @param {KeyboardEvent} event
 */
function isForBrowser(event) {
  if (document.body.dataset.state !== "live") return true;
  if (/^(F11|F12|Control|Shift|Alt|AltGraph|Meta)$/.test(event.key)) return true;
  if (event.getModifierState("AltGraph")) return false;
  if (!event.ctrlKey && !event.metaKey) return event.altKey;
  if (event.shiftKey && /^[AC]$/.test(keyName(event))) return true;
  return !/^([ACXYZ]|.+Arrow|Home|End|Backspace|Delete)$/.test(keyName(event));
}

addEventListener("keydown", (event) => {
  sendModifiers(event);
  if (isForBrowser(event)) return;
  event.preventDefault();
  setKey(event.code, keyName(event), true);
  if ([...event.key].length === 1 && !held.has("control")) {
    sendInput({ type: "text", text: event.key });
  }
  // macOS reports no release of a key that was pressed with Command.
  if (event.metaKey) setKey(event.code, "", false);
});

addEventListener("keyup", (event) => {
  setKey(event.code, "", false);
  sendModifiers(event);
});

addEventListener("blur", () => {
  held.clear();
  connection?.send({ type: "blur" });
});

addEventListener("paste", (event) => {
  sendInput({ type: "paste", text: event.clipboardData?.getData("text").slice(0, 4096) ?? "" });
});

/** @param {string} text */
async function copy(text) {
  try {
    await navigator.clipboard.writeText(text);
  } catch {
    showNote("clipboard", "The browser does not let this page copy text", { warning: true });
  }
}

// The pointer

/** @param {MouseEvent} event */
function sendPointer(event, wheel = {}) {
  const room = canvas.getBoundingClientRect();
  const scale = Math.min(room.width / canvas.width, room.height / canvas.height);
  // Half a pixel keeps rounding from moving a position into the pixel before it.
  const x = 0.5 + ((event.clientX - room.width / 2) / scale + 0.5) / canvas.width;
  const y = 0.5 + ((event.clientY - room.height / 2) / scale + 0.5) / canvas.height;
  sendModifiers(event);
  sendInput({ type: "pointer", x, y, buttons: event.buttons, ...wheel });
}

for (const type of /** @type {const} */ ([
  "pointerdown",
  "pointermove",
  "pointerup",
  "pointercancel",
])) {
  canvas.addEventListener(type, (event) => {
    if (!event.isPrimary) return;
    if (type === "pointerdown") canvas.setPointerCapture(event.pointerId);
    sendPointer(event);
  });
}
canvas.addEventListener("pointerleave", () => connection?.send({ type: "leave" }));
canvas.addEventListener("contextmenu", (event) => event.preventDefault());
canvas.addEventListener("mousedown", (event) => {
  if (event.button === 1) event.preventDefault(); // The browser would begin to scroll.
});

canvas.addEventListener(
  "wheel",
  (event) => {
    event.preventDefault();
    const notch = [100, 3, 1][event.deltaMode]; // It is in pixels, lines or pages.
    sendPointer(event, { wheelX: -event.deltaX / notch, wheelY: -event.deltaY / notch });
  },
  { passive: false },
);

// Dropped files

/** @param {File[]} files */
async function upload(files) {
  const partBytes = 32 * 1024;
  const total = files.reduce((sum, file) => sum + file.size, 0);
  if (total > 2 ** 30) throw new Error("they are larger than 1 GiB");
  const used = connection;
  let sent = 0;
  for (const file of files) {
    used?.send({ type: "upload", name: file.name });
    for (let start = 0; start < file.size; start += partBytes) {
      const part = await file.slice(start, start + partBytes).arrayBuffer();
      // Input and acknowledgments must not wait long behind the file.
      while (used && used === connection && used.socket.bufferedAmount > 8 * partBytes) {
        await new Promise((resolve) => setTimeout(resolve, 5));
      }
      if (!used || used !== connection) throw new Error("the connection was lost");
      used.send(part);
      sent += part.byteLength;
      showNote("upload", `Sending ${file.name}: ${Math.floor((100 * sent) / total)}%`);
    }
  }
  removeNote("upload");
}

/**
 * Returns the file, or the files that lie directly in the folder.
 * @param {FileSystemEntry} entry
 * @returns {Promise<File[]>}
 */
async function filesOf(entry) {
  if (entry.isFile) {
    const file = /** @type {FileSystemFileEntry} */ (entry);
    return [await new Promise((resolve, reject) => file.file(resolve, reject))];
  }
  const reader = /** @type {FileSystemDirectoryEntry} */ (entry).createReader();
  const files = [];
  for (;;) {
    /** @type {FileSystemEntry[]} */
    const entries = await new Promise((resolve, reject) => reader.readEntries(resolve, reject));
    if (entries.length === 0) return files;
    for (const inner of entries) if (inner.isFile) files.push(...(await filesOf(inner)));
  }
}

let uploading = Promise.resolve();

addEventListener("dragover", (event) => event.preventDefault());
addEventListener("drop", (event) => {
  event.preventDefault();
  const dropped = [...(event.dataTransfer?.items ?? [])].map((item) => {
    const entry = item.webkitGetAsEntry();
    return entry?.isDirectory ? filesOf(entry) : (item.getAsFile() ?? []);
  });
  uploading = uploading.then(async () => {
    try {
      await upload((await Promise.all(dropped)).flat());
      sendInput({ type: "drop", complete: true });
    } catch (error) {
      sendInput({ type: "drop", complete: false });
      const reason = error instanceof Error ? error.message : error;
      showNote("upload", `The files were not opened: ${reason}`, { warning: true, seconds: 10 });
    }
  });
});

element("retry").addEventListener("click", connect);
setState("waiting", "Connecting", "This page shows the window that Tandem draws on its GPU.");
connect();
