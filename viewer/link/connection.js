import {Emitter} from './emitter.js';
import {patched} from './json_patch.js';
import {Parcels} from './parcels.js';

/** @typedef {import('../protocol').Answers} Answers */
/** @typedef {import('../protocol').Request} Request */
/** @typedef {import('../protocol').Settings} Settings */
/** @typedef {import('../protocol').State} State */

const firstRetryMs = 250;
const longestRetryMs = 5000;
// Silence is counted in beats and not by the clock, as timers are late in a hidden page.
const beatMs = 3000;
const beatsUntilPing = 2;
const beatsUntilDead = 6;

const socketAddress = () => new URL(`ws${location.search}`, location.href).href;

/**
 * A WebSocket does not say why it failed, but a plain request to its address does.
 * @returns {Promise<{status: number, reason: string}>}
 */
async function knock() {
  const patience = new AbortController();
  setTimeout(() => patience.abort(), beatMs);
  // Unlike a GET, a POST carries the Origin, as the WebSocket does.
  const answer = await fetch(socketAddress(), {method: 'POST', signal: patience.signal});
  // Anything else is a proxy's own page.
  const isWefts = (answer.headers.get('Content-Type') || '').startsWith('text/plain');
  return {status: answer.status, reason: isWefts ? await answer.text() : ''};
}

/**
 * The link to the server. It reconnects by itself, and then repeats what the server must know.
 * @extends {Emitter<import('../protocol').ConnectionEvents>}
 */
export class Connection extends Emitter {
  constructor() {
    super();
    /** @type {import('../protocol').Welcome | null} */
    this.welcome = null;
    /** @type {State | null} */
    this.state = null;
    /** @type {import('../protocol').Client[]} */
    this.clients = [];
    /** @type {number | null} */
    this.following = null;
    /**
     * @private @type {number | null} This page's id when it last drove the wall, if it still
     *     should.
     */
    this.driver = null;
    /** @type {Settings} */
    this.chosenSettings = {};
    this.isOpen = false;
    /** The server's own words for the last failure to connect, if it had any. */
    this.reason = '';
    /** Over all connections. */
    this.bytesReceived = 0;

    /** @private @type {import('../protocol').View | null} */
    this.view = null;
    /** @private @type {WebSocket | null} */
    this.socket = null;
    /**
     * @private @type {Map<number, {resolve: (answer: any) => void, reject: (e: Error) => void}>}
     */
    this.pending = new Map();
    /** @private */
    this.lastId = 0;
    /** @private */
    this.parcels = new Parcels();
    /** @private */
    this.parcelBytes = 0;
    /** @private */
    this.silentBeats = 0;
    /** @private */
    this.retryMs = firstRetryMs;
    /** @private */
    this.heartbeat = 0;
    setTimeout(() => this.open());
  }

  /**
   * While the link is down, only the last `view` is kept.
   * @param {import('../protocol').Notice} message
   */
  send(message) {
    if (message.type === 'view') this.view = message;
    this.write(message);
  }

  /**
   * Rejects with the server's text, or when the link is lost.
   * @template {Request} Asked
   * @param {Asked} message
   * @returns {Promise<Answers[Asked['type']]>}
   */
  request(message) {
    return new Promise((resolve, reject) => {
      if (!this.isOpen) throw new Error('There is no connection to the server.');
      this.pending.set(++this.lastId, {resolve, reject});
      this.write({...message, id: this.lastId});
    });
  }

  /** @param {Settings} patch */
  settings(patch) {
    this.chosenSettings = {...this.chosenSettings, ...patch};
    this.send({type: 'settings', ...this.chosenSettings});
    this.emit('settings', this.chosenSettings);
  }

  /** @param {number | null} client */
  follow(client) {
    if (client === this.following) return;
    this.following = client;
    this.askToFollow();
    this.emit('follow', client);
  }

  /** Whether the wall has this client's camera. */
  get isDriving() {
    const {welcome} = this;
    return this.isOpen && this.clients.some(it => it.drives && welcome && it.id === welcome.client);
  }

  /** @param {boolean} driving */
  drive(driving) {
    this.request({type: 'drive', driving})
        .catch(({message:
                     text}) => this.isOpen && this.emit('error', {type: 'error', id: null, text}));
  }

  /** Gives up the socket, and opens another after a while. */
  restart() {
    if (!this.socket) return;
    const wasOpen = this.isOpen;
    this.socket.onmessage = this.socket.onclose = null;
    this.socket.close();
    this.socket = null;
    this.isOpen = false;
    clearInterval(this.heartbeat);
    for (const {reject} of this.pending.values()) reject(new Error('The connection was lost.'));
    this.pending.clear();
    if (wasOpen) {
      this.emit('link', 'lost');
      this.retry();
    } else {
      this.retryUnlessRefused();
    }
  }

  /** @private */
  askToFollow() {
    const client = this.following;
    this.request({type: 'follow', client}).catch(({message: text}) => {
      // After a lost link, greet() asks again.
      if (!this.isOpen || client === null || client !== this.following) return;
      this.follow(null);
      this.emit('error', {type: 'error', id: null, text});
    });
  }

  /**
   * After a lost link it drives on, unless somebody else has taken over.
   * @private
   */
  keepDriving() {
    const own = /** @type {import('../protocol').Welcome} */ (this.welcome).client;
    const others = this.clients.filter(({id, drives}) => drives && id !== this.driver);
    if (this.driver !== null && this.driver !== own && others.length === 0) this.drive(true);
    this.driver = this.isDriving ? own : null;
  }

  /** @private */
  open() {
    this.parcels = new Parcels();
    this.parcelBytes = this.silentBeats = 0;
    this.socket = new WebSocket(socketAddress().replace('http', 'ws'));
    this.socket.binaryType = 'arraybuffer';
    this.socket.onclose = () => this.restart();
    this.socket.onmessage = ({data}) => {
      this.silentBeats = 0;
      if (typeof data === 'string')
        this.readText(data);
      else
        this.readChunk(data);
    };
    this.heartbeat = setInterval(() => this.beat(), beatMs);
  }

  /** @private */
  retry() {
    // The spread keeps the clients of one server from returning all at once.
    setTimeout(() => this.open(), this.retryMs * (0.75 + Math.random() / 2));
    this.retryMs = Math.min(2 * this.retryMs, longestRetryMs);
  }

  /** @private */
  async retryUnlessRefused() {
    const {status, reason} = await knock().catch(() => ({status: 0, reason: ''}));
    this.reason = reason;
    if (status === 403) return this.emit('link', 'refused');
    this.emit('link', status === 503 && reason ? 'full' : 'lost');
    this.retry();
  }

  /** @private */
  beat() {
    // Only a link that lasts earns a quick retry.
    if (this.isOpen) this.retryMs = firstRetryMs;
    ++this.silentBeats;
    if (this.silentBeats === beatsUntilPing) this.request({type: 'ping'}).catch(() => {});
    if (this.silentBeats === beatsUntilDead) this.restart();
  }

  /**
   * @private
   * @param {object} message
   */
  write(message) {
    if (this.socket && this.isOpen) this.socket.send(JSON.stringify(message));
  }

  /**
   * @private
   * @param {string} text
   */
  readText(text) {
    this.bytesReceived += text.length;
    /** @type {import('../protocol').ServerMessage} */
    const message = JSON.parse(text);
    switch (message.type) {
      case 'welcome': return this.greet(message);
      case 'state': return this.emit('state', this.state = message);
      case 'state_change':
        this.state = patched(/** @type {State} */ (this.state), message.patch);
        return this.emit('state', this.state);
      case 'clients':
        this.clients = message.clients;
        if (!this.clients.some(({id}) => id === this.following)) this.follow(null);
        this.keepDriving();
        return this.emit('clients', message);
      case 'done': return this.settle(message.id, message.answer);
      case 'error':
        if (message.id === null) return this.emit('error', message);
        return this.settle(message.id, new Error(message.text));
      case 'drop': return this.parcels.drop(message.parcel);
      default: return this.emit(message.type, message);
    }
  }

  /**
   * @private
   * @param {import('../protocol').Welcome} welcome
   */
  greet(welcome) {
    this.welcome = welcome;
    this.isOpen = true;
    this.send({type: 'settings', ...this.chosenSettings});
    if (this.following !== null) this.askToFollow();
    if (this.view) this.send(this.view);
    this.emit('welcome', welcome);
    this.emit('link', 'open');
  }

  /**
   * @private
   * @param {ArrayBuffer} chunk
   */
  readChunk(chunk) {
    this.bytesReceived += chunk.byteLength;
    this.parcelBytes += chunk.byteLength;
    this.send({type: 'received', bytes: this.parcelBytes});
    const parcel = this.parcels.add(chunk);
    if (!parcel) return;
    const {header, parts} = parcel;
    if (header.type === 'frame')
      this.emit('frame', {header, parts});
    else if (header.type === 'screen')
      this.emit('screen', {header, parts});
    else
      this.settle(header.id, new Blob(parts, {type: 'image/png'}));
  }

  /**
   * @private
   * @param {number} id
   * @param {unknown} outcome
   */
  settle(id, outcome) {
    const request = this.pending.get(id);
    this.pending.delete(id);
    if (!request) return;
    if (outcome instanceof Error)
      request.reject(outcome);
    else
      request.resolve(outcome);
  }
}
