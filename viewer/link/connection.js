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

/** @param {string} page */
function socketAddress(page) {
  const address = new URL('ws', page);
  address.protocol = address.protocol.replace('http', 'ws');
  address.search = new URL(page).search;
  return address.href;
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
    /** @type {Settings} */
    this.chosenSettings = {};
    this.isOpen = false;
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
    this.send({type: 'follow', client});
    this.emit('follow', client);
    if (client !== null) this.confirmFollowing(client);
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
    this.emit('link', 'lost');
    if (wasOpen)
      this.retry();
    else
      this.retryUnlessRefused();
  }

  /**
   * `follow` has no answer, and may be refused. By the answer to a later request the list tells.
   * @private
   * @param {number} client
   */
  async confirmFollowing(client) {
    // A ping would overtake it. A pick outside the view waits its turn, and costs nothing.
    await this.request({type: 'pick', pixel: [-1, -1]}).catch(() => {});
    const me = this.clients.find(({id}) => this.welcome && id === this.welcome.client);
    if (this.following === client && !(me && me.follows === client)) this.follow(null);
  }

  /** @private */
  open() {
    this.parcels = new Parcels();
    this.parcelBytes = this.silentBeats = 0;
    this.socket = new WebSocket(socketAddress(location.href));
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

  /**
   * A WebSocket does not say why it failed, but the page's own address does.
   * @private
   */
  async retryUnlessRefused() {
    const patience = new AbortController();
    setTimeout(() => patience.abort(), beatMs);
    const answer = fetch(location.href, {cache: 'no-store', signal: patience.signal});
    if (await answer.then(({status}) => status === 403, () => false))
      this.emit('link', 'refused');
    else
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
    if (this.following !== null) this.send({type: 'follow', client: this.following});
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
